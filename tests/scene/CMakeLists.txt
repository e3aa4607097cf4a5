tickwire_test(scene SOURCES level_test.cpp load_test.cpp LINK tickwire::scene tickwire::test_support)
