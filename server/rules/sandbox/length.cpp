// The length of a table that has holes. Stock Lua's answer depends on when the table last grew, and
// so on the hash seed and on addresses. Lua has no hook for `#` on a plain table, so the linker
// puts this function in place of the one that `#`, rawlen and the table library all call.

#include <cstdint>
#include <numeric>

#include <lua.hpp>

static_assert(LUA_VERSION_NUM == 504, "This file knows two functions and a struct inside Lua 5.4.");

namespace tickwire::rules {

/// Lua's TValue.
struct Slot {
  std::uint64_t value;
  std::uint8_t tag;  // The low four bits are the type.
};

const Slot* slot_of(void* table, lua_Integer key) asm("_Z11luaH_getintP5Tablex");
lua_Unsigned length_of(void* table) asm("__wrap__Z9luaH_getnP5Table");

/// Some key that is followed by nil, as Lua asks, chosen by the table's contents alone.
lua_Unsigned length_of(void* table) {
  // Up to here holes are passed over, since scripts count on that in lists such as {nil, error}.
  constexpr lua_Integer kShort = 8;
  const auto has = [&](lua_Integer key) { return (slot_of(table, key)->tag & 0x0F) != LUA_TNIL; };
  lua_Integer present = kShort;
  while (present > 0 && !has(present)) --present;
  if (present < kShort) return present;
  lua_Integer absent = 2 * kShort;
  while (has(absent)) {
    if (absent == LUA_MAXINTEGER) return absent;
    present = absent;
    absent = absent > LUA_MAXINTEGER / 2 ? LUA_MAXINTEGER : 2 * absent;
  }
  while (absent - present > 1) {
    const lua_Integer middle = std::midpoint(present, absent);
    (has(middle) ? present : absent) = middle;
  }
  return present;
}

}  // namespace tickwire::rules
