
tickwire_test(offline SOURCES offline_test.cpp LINK tickwire::recording tickwire::test_support)
add_dependencies(offline_test tickwire-server)
tickwire_test(serving SOURCES descriptors_test.cpp rooms_test.cpp serving_test.cpp websocket_test.cpp
                      LINK tickwire::test_sockets tickwire::test_support)
add_dependencies(serving_test tickwire-server)
tickwire_test(cli SOURCES cli_load_test.cpp cli_rooms_test.cpp cli_test.cpp LINK tickwire::auth tickwire::proto tickwire::tls tickwire::test_support)
add_dependencies(cli_test tickwire tickwire-server game_loop)
tickwire_test(tls SOURCES tls_test.cpp LINK tickwire::auth tickwire::proto tickwire::tls tickwire::test_support)
add_dependencies(tls_test tickwire tickwire-server)
