add_executable(tickwire-server check.cpp commands_file.cpp firing_range.cpp main.cpp output.cpp
                               replay.cpp simulate.cpp state_printer.cpp tunnelling.cpp)
target_link_libraries(tickwire-server PRIVATE tickwire::ops tickwire::recording tickwire::room
                                              tickwire::rules CLI11::CLI11 spdlog::spdlog)
target_compile_definitions(tickwire-server PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
tickwire_warnings(tickwire-server)

# Messages are many small blocks. With glibc's allocator, commands and loading take a quarter longer,
# and more in a large world. The sanitizers bring their own.
if(NOT TICKWIRE_SANITIZE)
  find_package(mimalloc 2 REQUIRED)
  target_link_libraries(tickwire-server PRIVATE mimalloc)
endif()
