find_package(Bullet REQUIRED MODULE)

tickwire_library(physics
  SOURCES body.cpp journal.cpp progress.cpp shape.cpp simulation.cpp world.cpp
          collision/backstop.cpp collision/box_box.cpp collision/broad_phase.cpp
          collision/clipping.cpp collision/general_convex.cpp collision/manifold.cpp
          collision/narrow_phase.cpp collision/pair_cache.cpp collision/queries.cpp
          collision/separation.cpp collision/space.cpp collision/sweep.cpp
          collision/touch_events.cpp collision/trajectory.cpp
          dynamics/colouring.cpp dynamics/contact_solver.cpp dynamics/flight.cpp
          dynamics/group_solver.cpp dynamics/hubs.cpp dynamics/islands.cpp dynamics/joint.cpp
          dynamics/joint_solver.cpp dynamics/path_driver.cpp
          geometry/collider.cpp geometry/convex.cpp geometry/polytope.cpp geometry/surface.cpp
          movers/movers.cpp movers/probe.cpp
  PUBLIC tickwire::proto
  PRIVATE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
target_include_directories(tickwire_physics SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
# Wide values never cross a call, so the warning about how they are passed does not apply.
target_compile_options(tickwire_physics PRIVATE -fno-math-errno -Wno-psabi)
# Bullet's GJK copies a flag that it neither sets nor reads.
set_source_files_properties(collision/general_convex.cpp PROPERTIES COMPILE_OPTIONS
                            "-fno-sanitize=bool;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
