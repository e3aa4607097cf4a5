find_package(ZLIB REQUIRED)

tickwire_library(net
  PUBLIC tickwire::lobby tickwire::tls tickwire::websocket
  PRIVATE Boost::headers OpenSSL::SSL spdlog::spdlog ZLIB::ZLIB)
