#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "tickwire/frame_reader.hpp"
#include "tickwire/update.hpp"

namespace tickwire::client {

/// Joins the parts that a room with a view radius sends, so that no seam between regions shows.
class RegionAssembler {
 public:
  /// Throws PackedError.
  void add(const pb::Frame& part);
  /// Gives the update the states and removals of the parts since the last call.
  void finish(Update& update);

 private:
  using RegionId = std::uint64_t;

  void empty(RegionId region);

  std::map<RegionId, FrameReader> readers_;
  std::unordered_map<BodyId, RegionId> holders_;
  std::vector<BodyState> states_;
  std::vector<BodyId> released_;  // Another region may yet take these up.
};

}  // namespace tickwire::client
