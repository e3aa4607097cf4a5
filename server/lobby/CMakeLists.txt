tickwire_library(lobby
  PUBLIC tickwire::auth tickwire::clock tickwire::stream
  PRIVATE spdlog::spdlog)
