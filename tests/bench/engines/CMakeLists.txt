find_package(nlohmann_json REQUIRED)
add_library(step_runner STATIC runner.cpp)
target_include_directories(step_runner PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(step_runner PUBLIC nlohmann_json::nlohmann_json)

add_executable(step_world world.cpp)
target_link_libraries(step_world PRIVATE step_runner tickwire::physics tickwire::team)

find_package(box3d QUIET)
if(box3d_FOUND)
  add_executable(step_box3d box3d.cpp)
  target_link_libraries(step_box3d PRIVATE step_runner box3d::box3d)
endif()

find_package(Jolt QUIET)
if(Jolt_FOUND)
  add_executable(step_jolt jolt.cpp)
  target_link_libraries(step_jolt PRIVATE step_runner Jolt::Jolt)
endif()
