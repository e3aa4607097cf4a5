tickwire_test(ops
  LINK tickwire::app tickwire::test_sockets tickwire::test_support spdlog::spdlog)
add_dependencies(ops_test tickwire-server)
if(TICKWIRE_SANITIZE)
  target_compile_definitions(ops_test PRIVATE TICKWIRE_SANITIZE)
endif()
