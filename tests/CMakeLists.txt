find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# tickwire_test(room SOURCES ... LINK ...) makes build/tests/room_test.
function(tickwire_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main rapidcheck)
  # The time goes into compiling tests, not into running them.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

add_subdirectory(support)
add_subdirectory(proto)
add_subdirectory(physics)
add_subdirectory(scene)
add_subdirectory(room)
add_subdirectory(recording)
add_subdirectory(stream)
add_subdirectory(clock)
add_subdirectory(net)
add_subdirectory(ops)
add_subdirectory(client)
add_subdirectory(e2e)
