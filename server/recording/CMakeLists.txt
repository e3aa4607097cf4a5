tickwire_library(recording
  SOURCES definitions.cpp format.cpp reader.cpp recorder.cpp
  PUBLIC tickwire::proto
  PRIVATE tickwire::storage spdlog::spdlog Threads::Threads)
