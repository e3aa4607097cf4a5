tickwire_library(recording
  PUBLIC tickwire::proto
  PRIVATE tickwire::storage spdlog::spdlog Threads::Threads)
