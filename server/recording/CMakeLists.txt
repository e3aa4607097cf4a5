find_package(ZLIB REQUIRED)

tickwire_library(recording
  SOURCES format.cpp output_file.cpp reader.cpp recorder.cpp
  PUBLIC tickwire::proto
  PRIVATE spdlog::spdlog Threads::Threads ZLIB::ZLIB)
