#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "stream/frames/chain.hpp"

namespace tickwire {

/// Encodes one chain's frames region by region, for the regions that somebody watches.
class RegionEncoder final : public ChainEncoder {
 public:
  /// It starts from the regions as they are. They must outlive it.
  RegionEncoder(Format format, const Regions& regions, Tick tick);

  void gather() override;
  void append_delta(std::string& out, const Changes& changes, Delta& delta) override;
  /// The frame holds no bodies, so each region's own keyframe must go before it.
  void append_keyframe(std::string& out, bool bare) override;
  /// The regions must be as the last frame left them.
  const SharedBytes& keyframe(const Region& region);

 private:
  /// The chain of one region's parts.
  struct Feed {
    std::unique_ptr<FrameEncoder> encoder;
    SharedBytes keyframe;  // It is the last frame's, once somebody has needed it.
    // These are for the next frame.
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
  void append_keyframe_part(std::string& out, Region& region, Part& part);
  void append_delta_part(std::string& out, Feed& feed, bool junction, Part& part) const;

  Format format_;
  const Regions& regions_;
  Tick tick_;
  std::map<RegionId, Feed> feeds_;
  std::map<BodyId, Journey> journeys_;
};

}  // namespace tickwire
