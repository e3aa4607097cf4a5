tickwire_test(checkpoint
  SOURCES folder_test.cpp restart_test.cpp restore_test.cpp
  LINK tickwire::checkpoint tickwire::test_sockets tickwire::test_support)
add_dependencies(checkpoint_test tickwire-server)
