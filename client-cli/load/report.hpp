#pragma once

#include <string>
#include <string_view>

#include "client-cli/load/summary.hpp"

namespace tickwire::cli {

/// A page that stands alone: it has no script and loads nothing. `command` made the findings.
std::string html_report(const Findings& findings, std::string_view command);

}  // namespace tickwire::cli
