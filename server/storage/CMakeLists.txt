find_package(ZLIB REQUIRED)

tickwire_library(storage
  SOURCES file.cpp stamps.cpp
  PRIVATE tickwire::proto fmt::fmt Threads::Threads ZLIB::ZLIB)
