tickwire_test(common LINK tickwire::common)
