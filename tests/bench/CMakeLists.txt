
add_executable(level_bench level_bench.cpp)
target_include_directories(level_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(level_bench PRIVATE tickwire::room fmt::fmt)
add_executable(room_bench room_bench.cpp)
target_link_libraries(room_bench PRIVATE tickwire::room fmt::fmt)
add_executable(tick_bench tick_bench.cpp)
target_link_libraries(tick_bench PRIVATE tickwire::net spdlog::spdlog)
add_executable(bandwidth_bench bandwidth_bench.cpp)
target_link_libraries(bandwidth_bench PRIVATE tickwire::client tickwire::room tickwire::stream fmt::fmt)


find_package(Bullet REQUIRED MODULE)
add_executable(step_bench step_bench.cpp stock_bullet.cpp)
target_include_directories(step_bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(step_bench PRIVATE tickwire::room tickwire::scene fmt::fmt ${BULLET_LIBRARIES})

add_executable(ray_bench ray_bench.cpp)
target_link_libraries(ray_bench PRIVATE tickwire::physics fmt::fmt)
