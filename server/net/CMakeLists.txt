tickwire_library(net
  SOURCES clients.cpp http.cpp listener.cpp log_throttle.cpp poller.cpp server.cpp
  PUBLIC tickwire::clock tickwire::stream
  PRIVATE Boost::headers spdlog::spdlog)
