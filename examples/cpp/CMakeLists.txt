add_executable(game_loop game_loop.cpp)
target_link_libraries(game_loop PRIVATE tickwire::client)
