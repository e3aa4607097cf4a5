tickwire_test(clock
  SOURCES accumulator_test.cpp pool_test.cpp simulation_test.cpp wake_rate_test.cpp
  LINK tickwire::room tickwire::test_fakes tickwire::test_support)
