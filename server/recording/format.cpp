#include "recording/format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include "common/text/input_error.hpp"
#include "storage/stamps.hpp"

namespace tickwire::recording {
namespace {

using storage::checksum_of;

constexpr std::string_view kKind = "recording";

static_assert(std::endian::native == std::endian::little, "A Prefix is copied as it lies.");

struct Prefix {
  std::uint32_t length;
  std::uint32_t length_checksum;  // Or a damaged length would pass for a file that was cut short.
  std::uint32_t checksum;
};

std::uint32_t checksum_of_length(std::uint32_t length) {
  return checksum_of({reinterpret_cast<const char*>(&length), sizeof length});
}

/// Its memory follows the bytes that are there, not the length that was announced.
bool read_bytes(std::istream& file, std::size_t length, std::string& bytes) {
  constexpr std::size_t kPiece = 1 << 20;
  while (file && bytes.size() < length) {
    const std::size_t start = bytes.size();
    bytes.resize(std::min(length, start + kPiece));
    file.read(&bytes[start], static_cast<std::streamsize>(bytes.size() - start));
  }
  return !file.fail();
}

/// After a power cut, the blocks at a file's end may never have been filled.
bool only_zeros_follow(std::istream& file) {
  return std::all_of(std::istreambuf_iterator<char>(file), {}, [](char byte) { return byte == 0; });
}

}  // namespace

std::string this_release() { return TICKWIRE_VERSION; }

std::string first_line() { return storage::first_line(kKind, kVersion); }

void skip_first_line(std::istream& file) {
  std::array<char, 64> line{};  // Longer than any that was written.
  file.getline(line.data(), line.size());
  storage::check_first_line(file.good() ? line.data() : "", kKind, kVersion);
}

void append_record(std::string& out, const pb::Record& record) {
  const std::string bytes = record.SerializeAsString();
  const auto length = static_cast<std::uint32_t>(bytes.size());
  const Prefix prefix{length, checksum_of_length(length), checksum_of(bytes)};
  out.append(reinterpret_cast<const char*>(&prefix), sizeof prefix).append(bytes);
}

bool read_record(std::istream& file, pb::Record& record) {
  Prefix prefix{};
  std::string bytes;
  file.read(reinterpret_cast<char*>(&prefix), sizeof prefix);
  const bool sound = checksum_of_length(prefix.length) == prefix.length_checksum;
  if (!read_bytes(file, sound ? prefix.length : 0, bytes)) {
    if (file.bad()) throw InputError("cannot be read");
    return false;
  }
  if (sound && checksum_of(bytes) == prefix.checksum && record.ParseFromString(bytes)) return true;
  if (only_zeros_follow(file)) return false;
  throw InputError("is damaged");
}

}  // namespace tickwire::recording
