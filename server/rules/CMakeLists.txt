# The C++ build of Lua raises errors as exceptions, so they unwind our functions properly.
find_path(LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)
find_library(LUA_CXX_LIBRARY liblua5.4-c++.a REQUIRED)
add_library(lua INTERFACE IMPORTED GLOBAL)
target_include_directories(lua INTERFACE ${LUA_INCLUDE_DIR})
target_link_libraries(lua INTERFACE ${LUA_CXX_LIBRARY})

file(READ prelude.lua prelude)
file(CONFIGURE OUTPUT prelude.lua.inc CONTENT "R\"lua(@prelude@)lua\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.lua)

tickwire_library(rules
  PUBLIC tickwire::room Threads::Threads
  PRIVATE lua spdlog::spdlog)
target_include_directories(tickwire_rules PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
