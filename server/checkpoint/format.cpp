#include "checkpoint/format.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "common/text/input_error.hpp"
#include "scene/limits.hpp"
#include "storage/stamps.hpp"

namespace tickwire::checkpoint {
namespace {

static_assert(std::endian::native == std::endian::little, "The checksum is copied as it lies.");

using storage::checksum_of;

constexpr std::string_view kKind = "checkpoint";
constexpr std::size_t kChecksumBytes = sizeof(std::uint32_t);

/// Version 1 saved neither avatars nor tickets, so nobody can resume. Its players get new avatars
/// and then leave, which lets the rules hear of them.
void upgrade_from_version_1(pb::Checkpoint& checkpoint) {
  for (pb::Checkpoint::SavedPlayer& saved : *checkpoint.mutable_players()) {
    saved.mutable_ticket();
    saved.set_respawn(true);
  }
}

}  // namespace

std::string encode(const pb::Checkpoint& checkpoint) {
  std::string bytes = storage::first_line(kKind, kVersion);
  const std::size_t line = bytes.size();
  bytes.resize(line + kChecksumBytes);
  if (!checkpoint.AppendToString(&bytes) || bytes.size() > limits::kFileBytes) {
    throw std::length_error(fmt::format("it is larger than {} MiB", limits::kFileBytes >> 20));
  }
  const std::uint32_t checksum = checksum_of(std::string_view(bytes).substr(line + kChecksumBytes));
  std::memcpy(&bytes[line], &checksum, kChecksumBytes);
  return bytes;
}

pb::Checkpoint decode(std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  const int version =
      storage::check_first_line(end < bytes.size() ? bytes.substr(0, end) : "", kKind, kVersion);
  bytes.remove_prefix(end + 1);
  if (bytes.size() <= kChecksumBytes) throw InputError("is damaged");
  std::uint32_t checksum = 0;
  std::memcpy(&checksum, bytes.data(), kChecksumBytes);
  bytes.remove_prefix(kChecksumBytes);
  pb::Checkpoint checkpoint;
  if (checksum != checksum_of(bytes) ||
      !checkpoint.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw InputError("is damaged");
  }
  if (version == 1) upgrade_from_version_1(checkpoint);
  return checkpoint;
}

std::uint32_t print_of(const pb::Scene& scene) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);  // A body's data is a map.
    for (const pb::Body& body : scene.bodies()) body.SerializeToCodedStream(&stream);
    for (const pb::Joint& joint : scene.joints()) joint.SerializeToCodedStream(&stream);
  }
  return checksum_of(bytes);
}

}  // namespace tickwire::checkpoint
