tickwire_test(checkpoint
  LINK tickwire::auth tickwire::checkpoint tickwire::rules tickwire::test_sockets tickwire::test_support)
add_dependencies(checkpoint_test tickwire tickwire-server)
