tickwire_library(net
  PUBLIC tickwire::lobby tickwire::tls
  PRIVATE Boost::headers OpenSSL::SSL spdlog::spdlog)
