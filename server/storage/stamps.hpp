#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// What a stored file carries to show what it is, and that it is whole.
namespace tickwire::storage {

/// Such as "tickwire-recording 1", with its line break.
std::string first_line(std::string_view kind, int version);
/// Returns the version in a line without its break. Throws InputError for another kind, or a
/// version above `newest`.
int check_first_line(std::string_view line, std::string_view kind, int newest);

/// CRC-32.
std::uint32_t checksum_of(std::string_view bytes);

}  // namespace tickwire::storage
