tickwire_library(clock
  SOURCES accumulator.cpp player_queue.cpp simulation.cpp simulation_pool.cpp
  PUBLIC tickwire::proto Threads::Threads)
