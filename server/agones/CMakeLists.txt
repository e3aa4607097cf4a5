find_package(nlohmann_json REQUIRED)

tickwire_library(agones
  PRIVATE Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads)
