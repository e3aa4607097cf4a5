
add_executable(level_bench level_bench.cpp)
target_include_directories(level_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(level_bench PRIVATE tickwire::room fmt::fmt)
