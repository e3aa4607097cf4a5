tickwire_test(json SOURCES json_test.cpp LINK tickwire::proto)
