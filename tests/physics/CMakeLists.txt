tickwire_test(physics LINK tickwire::physics)
