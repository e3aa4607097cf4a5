# A world without physics and a client without a socket, for the tests of all that lies between.
add_library(tickwire_test_fakes STATIC fake_world.cpp viewer.cpp)
add_library(tickwire::test_fakes ALIAS tickwire_test_fakes)
target_include_directories(tickwire_test_fakes PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tickwire_test_fakes PUBLIC tickwire::clock tickwire::stream GTest::gtest)
target_compile_options(tickwire_test_fakes PRIVATE -O0)

tickwire_test(stream
  SOURCES connection_test.cpp definitions_test.cpp rates_test.cpp protocol_page_test.cpp stream_test.cpp
  LINK tickwire::stream tickwire::test_fakes tickwire::test_support)
