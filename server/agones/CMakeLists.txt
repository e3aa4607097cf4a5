find_package(nlohmann_json REQUIRED)

tickwire_library(agones
  SOURCES agent.cpp lifecycle.cpp room_slots.cpp sidecar.cpp
  PRIVATE Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads)
