find_package(ZLIB REQUIRED)

tickwire_library(storage
  PRIVATE tickwire::text fmt::fmt Threads::Threads ZLIB::ZLIB)
