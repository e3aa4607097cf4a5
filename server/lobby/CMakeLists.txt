tickwire_library(lobby
  PUBLIC tickwire::clock tickwire::stream
  PRIVATE spdlog::spdlog)
