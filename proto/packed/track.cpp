#include "proto/packed/track.hpp"

#include <algorithm>

namespace tickwire::packed {

void end_tracks(std::vector<Track>& tracks, std::span<const BodyId> removed,
                std::span<const Placement> placed) {
  if (removed.empty() && placed.empty()) return;
  std::erase_if(tracks, [&](const Track& track) {
    return std::ranges::binary_search(removed, track.body.id) ||
           std::ranges::binary_search(placed, track.body.id, {}, &Placement::id);
  });
}

void begin_tracks(std::vector<Track>& tracks, std::span<const Placement> placed) {
  const std::ptrdiff_t old_count = std::ssize(tracks);
  for (const Placement& body : placed) {
    if (!body.asleep) tracks.push_back({.body = body});
  }
  std::ranges::inplace_merge(tracks, tracks.begin() + old_count, {},
                             [](const Track& track) { return track.body.id; });
}

}  // namespace tickwire::packed
