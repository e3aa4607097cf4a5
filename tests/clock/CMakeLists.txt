tickwire_test(clock SOURCES accumulator_test.cpp simulation_test.cpp LINK tickwire::test_fakes)
