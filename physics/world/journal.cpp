#include "physics/world/journal.hpp"

#include <bit>
#include <utility>

namespace tickwire::physics {
namespace {

/// docs/physics.md specifies this, so that it is the same on every platform.
std::uint64_t hash_of(const BodyState& state) {
  std::uint64_t hash = 0;
  const auto add_word = [&](std::uint32_t word) {
    hash = (hash + word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  const auto add_vector = [&](Vec3 vector) {
    // Adding zero turns -0 into 0.
    for (int i = 0; i < 3; ++i) add_word(std::bit_cast<std::uint32_t>(vector[i] + 0.F));
  };
  add_word(static_cast<std::uint32_t>(state.id));
  add_vector(state.position);
  add_vector({state.rotation.x, state.rotation.y, state.rotation.z});
  add_word(std::bit_cast<std::uint32_t>(state.rotation.w + 0.F));
  add_vector(state.velocity);
  add_vector(state.angular_velocity);
  add_word(state.teleports);
  add_word(static_cast<std::uint32_t>(state.asleep));
  return hash;
}

}  // namespace

void Journal::forget(Body& body) {
  note(body);
  for (BodySet* set : {&unreported_, &unhashed_, &unstored_}) set->remove(body);
  hash_ -= std::exchange(hashes_[body], 0);
}

std::vector<BodyState> Journal::take_states() {
  unreported_.sort(by_id);
  std::vector<BodyState> states;
  states.reserve(unreported_.size());
  for (const Body* body : unreported_) states.push_back(body->state());
  unreported_.clear();
  return states;
}

std::uint64_t Journal::hash() {
  for (const Body* body : unhashed_) {
    const std::uint64_t fresh = hash_of(body->state());
    hash_ += fresh - std::exchange(hashes_[*body], fresh);
  }
  unhashed_.clear();
  return hash_;
}

std::vector<const Body*> Journal::take_unstored() {
  std::vector<const Body*> bodies(unstored_.begin(), unstored_.end());
  unstored_.clear();
  return bodies;
}

}  // namespace tickwire::physics
