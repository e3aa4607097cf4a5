# For find_package(tickwire), which gives the target tickwire::client.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Protobuf)
find_dependency(fmt)
find_dependency(glm)
find_dependency(OpenSSL)

include(${CMAKE_CURRENT_LIST_DIR}/tickwire-targets.cmake)
