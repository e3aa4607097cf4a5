tickwire_test(json SOURCES json_test.cpp LINK tickwire::proto)
tickwire_test(packed SOURCES packed_test.cpp LINK tickwire::proto)
tickwire_test(framing SOURCES framing_test.cpp LINK tickwire::proto)
tickwire_test(shared_shape SOURCES shared_shape_test.cpp LINK tickwire::proto)
