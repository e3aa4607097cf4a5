tickwire_test(physics LINK tickwire::physics tickwire::fairground tickwire::team bullet)
add_test(NAME physics.on_bullet COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on-bullet $<TARGET_FILE:physics_test>)
