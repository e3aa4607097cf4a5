
add_executable(level_bench level_bench.cpp)
target_include_directories(level_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(level_bench PRIVATE tickwire::room fmt::fmt)
add_executable(tick_bench tick_bench.cpp)
target_link_libraries(tick_bench PRIVATE tickwire::net spdlog::spdlog)
add_executable(bandwidth_bench bandwidth_bench.cpp)
target_link_libraries(bandwidth_bench PRIVATE tickwire::client tickwire::room tickwire::stream fmt::fmt)
