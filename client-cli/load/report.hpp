#pragma once

#include <string>

#include "client-cli/load/summary.hpp"

namespace tickwire::cli {

/// A page that stands alone: it has no script and loads nothing.
std::string html_report(const Findings& findings);

}  // namespace tickwire::cli
