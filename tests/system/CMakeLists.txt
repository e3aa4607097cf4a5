tickwire_test(system
  SOURCES commands.cpp history.cpp system_test.cpp visitor.cpp
  LINK tickwire::test_network)
