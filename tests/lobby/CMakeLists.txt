tickwire_test(lobby
  LINK tickwire::lobby tickwire::room tickwire::test_fakes)
