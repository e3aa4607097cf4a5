tickwire_test(scene LINK tickwire::scene tickwire::test_support)
