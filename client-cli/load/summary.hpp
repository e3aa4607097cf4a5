#pragma once

#include <string>
#include <utility>
#include <vector>

#include "client-cli/load/tally.hpp"

namespace tickwire::cli {

/// The results for a person, as labels and values.
std::vector<std::pair<std::string, std::string>> summary_rows(const LoadResults& results);

std::string summary_text(const LoadResults& results);
std::string summary_json(const LoadResults& results);

}  // namespace tickwire::cli
