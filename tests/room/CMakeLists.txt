tickwire_test(room
  SOURCES batch_test.cpp commands_test.cpp determinism_test.cpp docs_test.cpp events_test.cpp
          scene_test.cpp
  LINK tickwire::room tickwire::test_support)
add_dependencies(room_test tickwire-server)
