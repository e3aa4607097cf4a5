add_library(tickwire_test_support STATIC authority.cpp process.cpp temp_dir.cpp test_server.cpp)
add_library(tickwire::test_support ALIAS tickwire_test_support)
target_include_directories(tickwire_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(tickwire_test_support PRIVATE
  TICKWIRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TICKWIRE_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(tickwire_test_support PRIVATE -O0)
tickwire_warnings(tickwire_test_support)
