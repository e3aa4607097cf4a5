tickwire_test(checkpoint
  LINK tickwire::checkpoint tickwire::test_sockets tickwire::test_support)
add_dependencies(checkpoint_test tickwire-server)
