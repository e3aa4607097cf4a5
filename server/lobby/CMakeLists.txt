tickwire_library(lobby
  SOURCES hosted_room.cpp lobby.cpp random_hex.cpp
  PUBLIC tickwire::clock tickwire::stream
  PRIVATE spdlog::spdlog)
