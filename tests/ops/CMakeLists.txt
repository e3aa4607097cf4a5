tickwire_test(ops
  LINK tickwire::app tickwire::test_sockets tickwire::test_support spdlog::spdlog)
