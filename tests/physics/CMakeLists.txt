tickwire_test(physics
  SOURCES lab.cpp bounce_test.cpp event_test.cpp friction_test.cpp joint_test.cpp motion_test.cpp
          mover_test.cpp
          query_test.cpp random_test.cpp rest_test.cpp shape_test.cpp tunnelling_test.cpp
  LINK tickwire::physics)
