add_subdirectory(lib/tickwire)

# The model of a bad link, which tests also run in virtual time.
tickwire_library(lane SOURCES proxy/lane.cpp PUBLIC tickwire::client)

tickwire_library(client_commands
  SOURCES health.cpp interrupt.cpp rooms.cpp send.cpp
          load/crowd.cpp load/histogram.cpp load/load.cpp load/report.cpp load/summary.cpp
          load/tally.cpp
          play/controls.cpp play/play.cpp
          proxy/proxy.cpp
          watch/camera.cpp watch/frames.cpp watch/palette.cpp watch/picture.cpp watch/screen.cpp
          watch/terminal.cpp watch/triangles.cpp watch/watch.cpp watch/window.cpp
  PUBLIC tickwire::client tickwire::lane fmt::fmt
  PRIVATE Boost::headers)

add_executable(tickwire main.cpp)
target_compile_definitions(tickwire PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
# Optimising the parser of the command line would only slow the build.
target_compile_options(tickwire PRIVATE -O0)
target_link_libraries(tickwire PRIVATE tickwire::client_commands CLI11::CLI11)
tickwire_warnings(tickwire)
