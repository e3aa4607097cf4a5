find_package(nlohmann_json REQUIRED)

tickwire_test(agones
  LINK tickwire::agones tickwire::test_sockets tickwire::test_support Boost::headers
       nlohmann_json::nlohmann_json)
add_dependencies(agones_test tickwire-server)
