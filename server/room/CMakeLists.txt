tickwire_library(room
  SOURCES body_commands.cpp capture.cpp commands.cpp joint_commands.cpp motion_commands.cpp
          queries.cpp room.cpp stage.cpp
  PUBLIC tickwire::scene
  PRIVATE fmt::fmt)
