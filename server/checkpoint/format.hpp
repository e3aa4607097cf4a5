#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proto/checkpoint.pb.h"

/// The bytes of a checkpoint: a line of text, a checksum and the message.
namespace tickwire::checkpoint {

/// Raise it when an older reader would lose something. Every earlier version must still be read.
inline constexpr int kVersion = 2;

/// Throws std::length_error if it is too large to be read back.
std::string encode(const pb::Checkpoint& checkpoint);
/// It brings an older format up to date.
/// Throws InputError if the bytes are not a checkpoint, are damaged, or have a newer format.
pb::Checkpoint decode(std::string_view bytes);

/// Changes with the scene's bodies and joints.
std::uint32_t print_of(const pb::Scene& scene);

}  // namespace tickwire::checkpoint
