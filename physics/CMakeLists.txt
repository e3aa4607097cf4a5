find_package(Bullet REQUIRED MODULE)

tickwire_library(physics
  PUBLIC tickwire::common
  PRIVATE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
target_include_directories(tickwire_physics SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
# Wide values never cross a call, so the warning about how they are passed does not apply.
target_compile_options(tickwire_physics PRIVATE -fno-math-errno -Wno-psabi)
# Bullet's GJK copies a flag that it neither sets nor reads.
set_source_files_properties(collision/general_convex.cpp PROPERTIES COMPILE_OPTIONS
                            "-fno-sanitize=bool;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
