find_package(nlohmann_json REQUIRED)

tickwire_test(agones
  SOURCES lifecycle_test.cpp mock_sidecar.cpp served_test.cpp
  LINK tickwire::agones tickwire::test_sockets tickwire::test_support Boost::headers
       nlohmann_json::nlohmann_json)
add_dependencies(agones_test tickwire-server)
