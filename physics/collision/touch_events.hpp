#pragma once

#include <vector>

#include "physics/collision/pair.hpp"
#include "physics/collision/piece_matcher.hpp"
#include "physics/world/body_set.hpp"

namespace tickwire::physics {

/// Reports the beginning or the end of a contact, once the solver has run, if a body asks for it.
void report_contact(Pair& pair, std::vector<Event>& events);

/// Reports the end of a contact or the exit from a trigger, if the pair was touching.
void report_parting(Pair& pair, std::vector<Event>& events);

/// Follows the step's moves through triggers, and reports entries and exits in their order.
class TriggerWatch {
 public:
  void report(const AwakeBodies& awake, std::vector<Event>& events);

 private:
  [[nodiscard]] std::optional<float> time_of_entry(const Pair& pair);
  [[nodiscard]] bool ends_inside(const Pair& pair);

  PieceMatcher matcher_;
  std::vector<std::pair<float, Event>> timed_;
};

}  // namespace tickwire::physics
