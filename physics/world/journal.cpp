#include "physics/world/journal.hpp"

#include <cstddef>
#include <string_view>

namespace tickwire::physics {
namespace {

std::uint64_t hash_of(const BodyState& state) {
  static_assert(offsetof(BodyState, asleep) == 15 * sizeof(float), "no padding may be hashed");
  const std::size_t size = offsetof(BodyState, asleep) + sizeof state.asleep;
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&state), size});
}

}  // namespace

void Journal::forget(Body& body) {
  unreported_.remove(body);
  unhashed_.remove(body);
  unsaved_.remove(body);
  hash_ -= body.hash;
}

std::vector<BodyState> Journal::take_states() {
  std::vector<std::pair<BodyId, const Body*>> order;
  order.reserve(unreported_.size());
  for (const Body* body : unreported_) order.emplace_back(body->id, body);
  unreported_.clear();
  // They come as a few sorted runs, which a merge sort takes in its stride.
  std::ranges::stable_sort(order, {}, &std::pair<BodyId, const Body*>::first);

  std::vector<BodyState> states;
  states.reserve(order.size());
  for (const auto& [id, body] : order) states.push_back(body->state());
  return states;
}

std::uint64_t Journal::hash() {
  for (Body* body : unhashed_) {
    hash_ -= body->hash;
    body->hash = hash_of(body->state());
    hash_ += body->hash;
  }
  unhashed_.clear();
  return hash_;
}

}  // namespace tickwire::physics
