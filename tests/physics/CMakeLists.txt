tickwire_test(physics
  SOURCES lab.cpp bounce_test.cpp friction_test.cpp rest_test.cpp tunnelling_test.cpp
  LINK tickwire::physics)
