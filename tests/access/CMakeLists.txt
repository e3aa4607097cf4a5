tickwire_test(access SOURCES served_test.cpp token_test.cpp
                     LINK tickwire::access tickwire::test_sockets tickwire::test_support)
add_dependencies(access_test tickwire tickwire-server)
