#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tickwire {

/// Why a name is not allowed, if it is not.
std::optional<std::string> player_name_problem(std::string_view name);
std::optional<std::string> room_name_problem(std::string_view name);

}  // namespace tickwire
