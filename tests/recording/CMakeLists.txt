tickwire_test(recording
  SOURCES recording_test.cpp
  LINK tickwire::recording tickwire::test_support spdlog::spdlog)
