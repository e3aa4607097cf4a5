tickwire_library(net
  SOURCES certificate.cpp channel.cpp clients.cpp crew.cpp handshaker.cpp http.cpp listener.cpp
          log_throttle.cpp origins.cpp poller.cpp server.cpp site.cpp socket.cpp
          spare_descriptors.cpp threads.cpp websocket.cpp
  PUBLIC tickwire::lobby
  PRIVATE Boost::headers OpenSSL::SSL spdlog::spdlog)
