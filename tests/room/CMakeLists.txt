tickwire_test(room
  LINK tickwire::room tickwire::test_support)
add_dependencies(room_test tickwire-server)
