find_package(ZLIB REQUIRED)

tickwire_library(checkpoint
  SOURCES format.cpp keeper.cpp state_dir.cpp
  PUBLIC tickwire::room Threads::Threads
  PRIVATE spdlog::spdlog ZLIB::ZLIB)
