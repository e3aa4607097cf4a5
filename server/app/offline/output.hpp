#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::cli {

/// Adds the line break. Throws if standard output is full or closed, so that no result is lost
/// unnoticed.
void print_line(std::string_view line);
/// To standard error.
void complain(std::string_view message);

/// It is quoted and hexadecimal, since many readers of JSON round numbers to 53 bits.
std::string hash_json(std::uint64_t hash);

}  // namespace tickwire::cli
