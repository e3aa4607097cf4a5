tickwire_test(rules
  SOURCES bridge_test.cpp docs_test.cpp hooks_test.cpp library_test.cpp loading_test.cpp
          sandbox_test.cpp
  LINK tickwire::rules tickwire::test_support lua)
add_dependencies(rules_test tickwire tickwire-server)
