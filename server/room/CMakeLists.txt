tickwire_library(room
  SOURCES body_commands.cpp capture.cpp commands.cpp game_commands.cpp history.cpp hook_queue.cpp
          image.cpp input_queue.cpp joint_commands.cpp motion_commands.cpp news.cpp
          player_commands.cpp players.cpp queries.cpp restore.cpp room.cpp spawn_place.cpp stage.cpp
          touches.cpp value_store.cpp
  PUBLIC tickwire::scene
  PRIVATE Boost::headers fmt::fmt)
