#include "common/auth/names.hpp"

#include <algorithm>
#include <cctype>

#include "common/text/input_error.hpp"

namespace tickwire {
namespace {

constexpr std::size_t kMaxPlayerName = 64;
constexpr std::size_t kMaxRoomName = 64;

bool is_control(unsigned char byte) { return std::iscntrl(byte) != 0; }

bool fits_room_name(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
}

}  // namespace

std::optional<std::string> player_name_problem(std::string_view name) {
  if (name.size() <= kMaxPlayerName && std::ranges::none_of(name, is_control)) return std::nullopt;
  return "a player's name takes up to " + std::to_string(kMaxPlayerName) +
         " bytes, and no control characters";
}

std::optional<std::string> room_name_problem(std::string_view name) {
  if (name.size() <= kMaxRoomName && std::ranges::all_of(name, fits_room_name)) return std::nullopt;
  return "room " + quote(name) + ": a name takes up to " + std::to_string(kMaxRoomName) +
         R"( ASCII letters, digits, "-", "_" and ".")";
}

}  // namespace tickwire
