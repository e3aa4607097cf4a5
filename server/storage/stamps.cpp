#include "storage/stamps.hpp"

#include <charconv>

#include <fmt/core.h>
#include <zlib.h>

#include "common/text/input_error.hpp"

namespace tickwire::storage {
namespace {

std::string signature_of(std::string_view kind) { return fmt::format("tickwire-{} ", kind); }

}  // namespace

std::string first_line(std::string_view kind, int version) {
  return fmt::format("{}{}\n", signature_of(kind), version);
}

int check_first_line(std::string_view line, std::string_view kind, int newest) {
  const std::string signature = signature_of(kind);
  int version = 0;
  if (!line.starts_with(signature) ||
      std::from_chars(line.begin() + signature.size(), line.end(), version).ptr != line.end() ||
      version < 1) {
    throw InputError(fmt::format("is not a Tickwire {}", kind));
  }
  if (version > newest) {
    throw InputError(fmt::format("has format version {}, and this release reads up to version {}",
                                 version, newest));
  }
  return version;
}

std::uint32_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace tickwire::storage
