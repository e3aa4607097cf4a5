#pragma once

#include <lua.hpp>

#include "room/room.hpp"

namespace tickwire::rules {

/// Makes the global `world`, with a function for each command of the schema and the quick reads.
void open_world(lua_State* lua, Room& room);

}  // namespace tickwire::rules
