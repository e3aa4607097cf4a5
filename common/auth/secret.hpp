#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tickwire {

/// An environment variable's value, unless it is unset or empty.
std::optional<std::string> variable(const std::string& name);

/// The variable's value, or else the one line in the file that NAME_FILE names.
/// Throws InputError, which shows neither value, if both are set or the file is of no use.
std::optional<std::string> secret_from_environment(const std::string& name);

/// Its time depends only on the length of the guess. The secret must not be empty.
bool matches_in_constant_time(std::string_view guess, std::string_view secret);

}  // namespace tickwire
