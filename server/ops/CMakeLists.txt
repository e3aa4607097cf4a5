# The package's own CMake file would also ask for curl and civetweb, which its core does not use.
find_library(PROMETHEUS_CORE prometheus-cpp-core REQUIRED)
find_package(nlohmann_json REQUIRED)

tickwire_library(ops
  PUBLIC tickwire::net
  PRIVATE spdlog::spdlog ${PROMETHEUS_CORE} Boost::headers nlohmann_json::nlohmann_json)
