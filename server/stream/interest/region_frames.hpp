#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "stream/frames/frame_encoder.hpp"
#include "stream/interest/regions.hpp"

namespace tickwire {

/// One region's share of a frame. Its slices are of that frame's bytes.
struct Part {
  /// A body that has come to the region, or has a new definition.
  struct Arrival {
    BodyId body;
    RegionId from;  // Zero if even those who had the body must be told of it again.
    Introduction introduction;
  };

  RegionId region{};
  std::vector<Arrival> arrivals;  // By body.
  Slice delta;                    // For clients that had the region in the frame before.

  // For clients that had not, if there are any.
  std::shared_ptr<const Introduction> residents;  // All but the arrivals.
  Slice keyframe;
  bool starts_over = false;  // There is no delta, so everyone takes the keyframe.
};

/// Encodes one chain's frames region by region, for the regions that somebody watches.
class RegionFrames {
 public:
  /// It starts from the regions as they are. They must outlive it.
  RegionFrames(Format format, const Regions& regions, Tick tick);

  /// Call it after each snapshot.
  void gather();
  /// The result is sorted by region, and leaves out those with nothing to say.
  std::vector<Part> append_parts(std::string& out, const Changes& changes, bool junction);
  /// As FrameEncoder's, and with `bare` as the format says. The regions must be on the last frame.
  const SharedBytes& keyframe(const Region& region);

  /// How many bodies the last frame's regions hold.
  [[nodiscard]] std::size_t body_count() const { return body_count_; }

 private:
  struct Feed {
    std::unique_ptr<FrameEncoder> encoder;
    SharedBytes keyframe;  // Of the last frame, once somebody has needed it.
    // For the next frame.
    std::vector<BodyState> states;
    std::vector<BodyId> removed;
  };

  /// What has become of a body since the last frame.
  struct Journey {
    RegionId from;
    bool reintroduce;
  };

  Feed& feed_for(const Region& region);
  Feed* find_feed(RegionId region);
  /// Returns each watched region's arrivals.
  std::map<RegionId, std::vector<Part::Arrival>> sort_into_feeds(std::span<const BodyState> states);
  void append_keyframe(std::string& out, Region& region, Part& part);
  void append_delta(std::string& out, Feed& feed, bool junction, Part& part) const;

  Format format_;
  const Regions& regions_;
  Tick tick_;
  std::map<RegionId, Feed> feeds_;
  std::map<BodyId, Journey> journeys_;
  std::size_t body_count_ = 0;
};

}  // namespace tickwire
