tickwire_library(client
  SOURCES address.cpp assembler.cpp client.cpp inbox.cpp link.cpp render_clock.cpp replica.cpp
          session.cpp update.cpp
  PUBLIC tickwire::proto
  PRIVATE Boost::headers Threads::Threads fmt::fmt)
