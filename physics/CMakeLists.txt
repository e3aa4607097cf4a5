include(${PROJECT_SOURCE_DIR}/cmake/bullet.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
if(WASI)
  # Most of the module is compiled for size, and the parts where a step spends its time for speed.
  set(hot ${sources})
  list(FILTER hot INCLUDE REGEX
       "/(contact_solver|group_solver|narrow_phase|gjk|clipping|box_box).cpp")
  list(FILTER sources EXCLUDE REGEX "^bullet/")
  list(REMOVE_ITEM sources ${hot})
  tickwire_library(hot_physics SOURCES ${hot} PRIVATE tickwire::common bullet)
  target_compile_options(tickwire_hot_physics PRIVATE -O2 -fno-math-errno)
  link_libraries(tickwire::hot_physics)
endif()
tickwire_library(physics SOURCES ${sources} PUBLIC tickwire::common PRIVATE bullet)
# Wide values never cross a call, so the warning about how they are passed does not apply.
target_compile_options(tickwire_physics PRIVATE -fno-math-errno -Wno-psabi)
# Bullet's GJK copies a flag that it neither sets nor reads.
set_source_files_properties(collision/epa.cpp PROPERTIES COMPILE_OPTIONS
                            "-fno-sanitize=bool;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
