tickwire_test(room
  SOURCES batch_test.cpp commands_test.cpp determinism_test.cpp docs_test.cpp events_test.cpp
          hooks_test.cpp input_queue_test.cpp playback_test.cpp players_test.cpp rewind_test.cpp
          scene_test.cpp state_test.cpp
  LINK tickwire::room tickwire::test_support)
add_dependencies(room_test tickwire-server)
