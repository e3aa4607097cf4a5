tickwire_test(client SOURCES render_clock_test.cpp replica_test.cpp session_test.cpp
                     LINK tickwire::client tickwire::stream)
tickwire_test(client_socket SOURCES client_test.cpp
                            LINK tickwire::client tickwire::net tickwire::test_support)
tickwire_test(client_playing SOURCES playing_test.cpp prediction_test.cpp thin_link_test.cpp
                                     virtual_network.cpp
                             LINK tickwire::lane tickwire::lobby tickwire::room)
tickwire_test(client_commands SOURCES controls_test.cpp lane_test.cpp load_test.cpp picture_test.cpp
                              LINK tickwire::client_commands)
