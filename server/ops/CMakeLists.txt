# The package's own CMake file would also ask for curl and civetweb, which its core does not use.
find_library(PROMETHEUS_CORE prometheus-cpp-core REQUIRED)
find_package(nlohmann_json REQUIRED)

tickwire_library(ops
  SOURCES admin_token.cpp cpu_quota.cpp durability.cpp
          exit_deadline.cpp private_files.cpp
          flags.cpp live_scene.cpp logging.cpp metrics.cpp monitor.cpp
          read_ahead.cpp run_server.cpp serve_recording.cpp serve_scenes.cpp
  PUBLIC tickwire::net
  PRIVATE tickwire::access tickwire::checkpoint
          tickwire::rules tickwire::recording CLI11::CLI11 spdlog::spdlog ${PROMETHEUS_CORE}
          tickwire::agones Boost::headers nlohmann_json::nlohmann_json)
