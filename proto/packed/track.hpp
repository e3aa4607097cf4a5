#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "proto/packed/channel.hpp"
#include "proto/packed/quantizer.hpp"

// What the encoder and the decoder both know, and must change alike.
namespace tickwire::packed {

/// Other values are kept for later formats.
enum class BlockKind : std::uint32_t { kDelta, kKeyframe, kBareKeyframe };

/// A body in full: how it is sent when it appears, wakes, falls asleep or is teleported.
struct Placement {
  BodyId id{};
  std::uint32_t teleports = 0;
  bool asleep = false;
  Point point{};
};

/// A body that is awake. Each block moves it on.
struct Track {
  Placement body;
  std::array<Channel, kChannels> channels{};
};

// Every list is sorted by id.
void end_tracks(std::vector<Track>& tracks, std::span<const BodyId> removed,
                std::span<const Placement> placed);
void begin_tracks(std::vector<Track>& tracks, std::span<const Placement> placed);
void forget_motion(std::span<Track> tracks, int coarseness);

}  // namespace tickwire::packed
