add_library(tickwire_test_sockets STATIC socket_client.cpp websocket_client.cpp)
add_library(tickwire::test_sockets ALIAS tickwire_test_sockets)
target_link_libraries(tickwire_test_sockets PUBLIC tickwire::test_fakes)
target_compile_options(tickwire_test_sockets PRIVATE -O0)

find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
tickwire_test(net
  SOURCES files_test.cpp http_test.cpp server_test.cpp site_test.cpp tls_test.cpp websocket_test.cpp
  LINK tickwire::client tickwire::net tickwire::test_sockets tickwire::test_support OpenSSL::SSL
       ZLIB::ZLIB)
# The sanitizers bring allocators of their own.
if(NOT TICKWIRE_SANITIZE)
  tickwire_test(allocation SOURCES allocation_test.cpp LINK tickwire::net tickwire::test_sockets)
endif()
