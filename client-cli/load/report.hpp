#pragma once

#include <string>

#include "client-cli/load/tally.hpp"

namespace tickwire::cli {

/// A page that stands alone: it has no script and loads nothing.
std::string html_report(const LoadResults& results);

}  // namespace tickwire::cli
