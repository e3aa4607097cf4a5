tickwire_test(access LINK tickwire::lobby tickwire::test_sockets tickwire::test_support)
add_dependencies(access_test tickwire tickwire-server)
