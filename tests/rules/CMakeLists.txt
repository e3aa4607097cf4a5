tickwire_test(rules
  LINK tickwire::rules tickwire::test_support lua)
add_dependencies(rules_test tickwire tickwire-server)
