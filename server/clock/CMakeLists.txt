tickwire_library(clock
  PUBLIC tickwire::proto tickwire::team Threads::Threads)
