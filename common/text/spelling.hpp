#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tickwire {

/// For a word that is not among `choices`: `did you mean "mass"?`, or else what there is to choose.
std::string suggest(std::string_view word, std::span<const std::string> choices);

}  // namespace tickwire
