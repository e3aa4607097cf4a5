tickwire_test(recording
  LINK tickwire::recording tickwire::test_support spdlog::spdlog)
