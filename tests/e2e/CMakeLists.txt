
tickwire_test(offline SOURCES offline_test.cpp LINK tickwire::recording tickwire::test_support)
add_dependencies(offline_test tickwire-server)
