tickwire_library(checkpoint
  PUBLIC tickwire::room tickwire::storage Threads::Threads
  PRIVATE spdlog::spdlog)
