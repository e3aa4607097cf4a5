tickwire_library(clock
  SOURCES accumulator.cpp simulation.cpp simulation_thread.cpp
  PUBLIC tickwire::proto Threads::Threads)
