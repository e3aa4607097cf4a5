#include "tickwire/region_assembler.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::client {

void RegionAssembler::add(const pb::Frame& part) {
  const RegionId region = part.region();
  if (part.keyframe() && readers_.erase(region) != 0) empty(region);
  if (part.keyframe() && part.packed().empty() && part.states().empty()) return;

  const PackedBlock& block = readers_[region].read(part);
  for (const BodyId id : block.removed) {
    const auto holder = holders_.find(id);
    if (holder == holders_.end() || holder->second != region) continue;
    holders_.erase(holder);
    released_.push_back(id);
  }
  for (const BodyState& state : block.states) holders_[state.id] = region;
  states_.insert(states_.end(), block.states.begin(), block.states.end());
}

void RegionAssembler::empty(RegionId region) {
  std::erase_if(holders_, [&](const auto& holder) {
    if (holder.second == region) released_.push_back(holder.first);
    return holder.second == region;
  });
}

void RegionAssembler::finish(Update& update) {
  std::erase_if(released_, [this](BodyId id) { return holders_.contains(id); });
  std::ranges::sort(released_);
  std::ranges::sort(states_, {}, &BodyState::id);
  update.removed = std::exchange(released_, {});
  update.states = states_;
  states_.clear();
}

}  // namespace tickwire::client
