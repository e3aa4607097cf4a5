tickwire_library(client
  SOURCES address.cpp assembler.cpp chronicle.cpp client.cpp frame_reader.cpp inbox.cpp
          input_sampler.cpp patchwork.cpp predictor.cpp reconnection.cpp render_clock.cpp
          replica.cpp session.cpp tcp_network.cpp trust.cpp update.cpp
  PUBLIC tickwire::proto
  PRIVATE $<BUILD_INTERFACE:Boost::headers> Threads::Threads fmt::fmt OpenSSL::SSL)
