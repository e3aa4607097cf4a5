tickwire_test(clock
  LINK tickwire::room tickwire::test_fakes tickwire::test_support)
