add_subdirectory(lib/tickwire)

tickwire_library(client_commands
  SOURCES health.cpp interrupt.cpp send.cpp
          load/crowd.cpp load/histogram.cpp load/load.cpp load/report.cpp load/summary.cpp
          load/tally.cpp
          watch/camera.cpp watch/palette.cpp watch/picture.cpp watch/screen.cpp
          watch/terminal.cpp watch/triangles.cpp watch/watch.cpp
  PUBLIC tickwire::client fmt::fmt)

add_executable(tickwire main.cpp)
target_compile_definitions(tickwire PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
# Optimising the parser of the command line would only slow the build.
target_compile_options(tickwire PRIVATE -O0)
target_link_libraries(tickwire PRIVATE tickwire::client_commands CLI11::CLI11)
tickwire_warnings(tickwire)
