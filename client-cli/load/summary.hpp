#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client-cli/load/verdict.hpp"

namespace tickwire::cli {

struct Findings {
  LoadResults results;
  Verdict verdict;
  std::optional<Capacity> capacity;  // If it was searched for.
};

struct MeasureName {
  std::string_view words;
  std::string_view json;
};

MeasureName name_of(Measure measure);

/// The findings for a person, as labels and values.
std::vector<std::pair<std::string, std::string>> summary_rows(const Findings& findings);

std::string summary_text(const Findings& findings);
std::string summary_json(const Findings& findings);

}  // namespace tickwire::cli
