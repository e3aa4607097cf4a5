find_package(cpp-jwt REQUIRED)

tickwire_library(access
  SOURCES gate.cpp join_token.cpp
  PUBLIC tickwire::proto
  PRIVATE tickwire::stream cpp-jwt::cpp-jwt)
