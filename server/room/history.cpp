#include "room/history.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire {
namespace {

using physics::Placement;

const Placement* find(const std::vector<Placement>& frame, BodyId id) {
  const auto found = std::ranges::lower_bound(frame, id, {}, &Placement::id);
  return found != frame.end() && found->id == id ? &*found : nullptr;
}

/// Moves each body back to where an earlier frame has it, unless a teleport lies between.
void step_back(std::vector<Placement>& bodies, const std::vector<Placement>& earlier) {
  const std::size_t known = bodies.size();
  std::size_t at = 0;
  for (const Placement& then : earlier) {
    while (at < known && bodies[at].id < then.id) ++at;
    if (at == known || bodies[at].id != then.id) {
      bodies.push_back(then);
    } else if (bodies[at].teleports == then.teleports) {
      bodies[at].pose = then.pose;
    }
  }
  std::ranges::inplace_merge(bodies, bodies.begin() + static_cast<std::ptrdiff_t>(known), {},
                             &Placement::id);
}

}  // namespace

void History::record(const Snapshot& snapshot) {
  if (most_ticks_ == 0) return;
  Frame frame;
  if (static_cast<double>(ticks_.size()) > std::ceil(most_ticks_)) frame = retire_oldest();
  // A frame's memory is used again, unless it dates from a much busier tick.
  if (frame.capacity() > 2 * snapshot.states.size()) frame = Frame();
  frame.clear();
  frame.reserve(snapshot.states.size());
  for (const BodyState& state : snapshot.states) {
    frame.push_back({state.id, state.teleports, {state.position, state.rotation}});
  }
  ticks_.push_back({std::move(frame), snapshot.removed});
}

History::Frame History::retire_oldest() {
  Entry oldest = std::move(ticks_.front());
  ticks_.pop_front();
  const Frame& next = ticks_.front().frame;
  auto later = next.begin();
  for (const Placement& body : oldest.frame) {
    while (later != next.end() && later->id < body.id) ++later;
    if (later == next.end() || later->id != body.id) resting_[body.id] = body;
  }
  for (const BodyId id : oldest.removed) resting_.erase(id);
  return std::move(oldest.frame);
}

const Placement* History::last_known(BodyId id, std::size_t frame) const {
  for (std::size_t i = frame + 1; i-- > 0;) {
    if (const Placement* body = find(ticks_[i].frame, id)) return body;
  }
  const auto resting = resting_.find(id);
  return resting == resting_.end() ? nullptr : &resting->second;
}

std::vector<Placement> History::rewind(double ticks) const {
  const double newest = static_cast<double>(ticks_.size()) - 1;
  ticks = std::min({ticks, most_ticks_, newest});
  if (ticks <= 0) return {};
  const auto before = static_cast<std::size_t>(newest - ticks);
  const auto alpha = static_cast<float>(newest - ticks - static_cast<double>(before));

  std::vector<Placement> bodies;
  for (std::size_t i = ticks_.size() - 1; i > before; --i) step_back(bodies, ticks_[i].frame);
  for (Placement& body : bodies) {
    const Placement* from = last_known(body.id, before);
    if (from == nullptr || from->teleports != body.teleports) continue;
    const bool was_moving = find(ticks_[before + 1].frame, body.id) != nullptr;
    body.pose =
        !was_moving
            ? from->pose
            : Pose{glm::mix(from->pose.position, body.pose.position, alpha),
                   glm::normalize(glm::slerp(from->pose.rotation, body.pose.rotation, alpha))};
  }
  return bodies;
}

}  // namespace tickwire
