tickwire_library(net
  SOURCES channel.cpp clients.cpp http.cpp listener.cpp log_throttle.cpp origins.cpp poller.cpp
          server.cpp site.cpp threads.cpp websocket.cpp
  PUBLIC tickwire::lobby
  PRIVATE Boost::headers spdlog::spdlog)
