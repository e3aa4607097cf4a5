#pragma once

#include <string>
#include <string_view>

#include "client-cli/load/results.hpp"

namespace tickwire::cli {

/// One line of JSON that loses nothing.
std::string save(const LoadResults& results);
/// Throws InputError.
LoadResults restore(std::string_view json);

}  // namespace tickwire::cli
