tickwire_library(clock
  PUBLIC tickwire::proto Threads::Threads)
