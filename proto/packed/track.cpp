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

void forget_motion(std::span<Track> tracks, int coarseness) {
  // The next residuals are whole velocities, so small ones are not to be expected.
  constexpr Channel kUnknown{.activity = 4 * Channel::kActivityUnit};
  for (Track& track : tracks) {
    track.channels.fill(kUnknown);
    const int common = std::max(coarseness, kJunctionCoarseness);
    track.body.point = rescaled(rescaled(track.body.point, coarseness, common), common, coarseness);
    // Whether a chain holds q or -q depends on the way that it came.
    const auto parts = std::span(track.body.point).subspan(kPositionChannels);
    const auto leading = std::ranges::find_if(parts, [](std::int32_t part) { return part != 0; });
    if (leading == parts.end() || *leading > 0) continue;
    for (std::int32_t& part : parts) part = wrapping_subtract(0, part);
  }
}

}  // namespace tickwire::packed
