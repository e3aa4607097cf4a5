tickwire_library(recording
  PUBLIC tickwire::proto
  PRIVATE tickwire::storage spdlog::spdlog Threads::Threads)
target_compile_definitions(tickwire_recording PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
