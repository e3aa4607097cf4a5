tickwire_library(checkpoint
  SOURCES format.cpp keeper.cpp state_dir.cpp
  PUBLIC tickwire::room tickwire::storage Threads::Threads
  PRIVATE spdlog::spdlog)
