include(${PROJECT_SOURCE_DIR}/cmake/bullet.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
if(WASI)
  list(FILTER sources EXCLUDE REGEX ^bullet/)
endif()
tickwire_library(physics SOURCES ${sources} PUBLIC tickwire::common PRIVATE bullet)
# Wide values never cross a call, so the warning about how they are passed does not apply.
target_compile_options(tickwire_physics PRIVATE -fno-math-errno -Wno-psabi)
# Bullet's GJK copies a flag that it neither sets nor reads.
set_source_files_properties(collision/epa.cpp PROPERTIES COMPILE_OPTIONS
                            "-fno-sanitize=bool;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
