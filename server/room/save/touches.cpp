#include "room/save/touches.hpp"

#include <utility>

namespace tickwire {
namespace {

using Kind = physics::Event::Kind;

bool begins(Kind kind) { return kind == Kind::kContactBegin || kind == Kind::kTriggerEnter; }
bool ends(Kind kind) { return kind == Kind::kContactEnd || kind == Kind::kTriggerExit; }

Touch touch_in(const physics::Event& event) {
  return {event.a, event.b, event.kind == Kind::kTriggerEnter || event.kind == Kind::kTriggerExit};
}

}  // namespace

void Touches::follow(std::vector<physics::Event>& events, bool stepped) {
  for (const physics::Event& event : events) {
    if (begins(event.kind)) present_.insert(touch_in(event));
    if (ends(event.kind)) present_.erase(touch_in(event));
  }
  if (!stepped || restored_.empty()) return;
  std::erase_if(events, [&](const physics::Event& event) {
    return begins(event.kind) && restored_.erase(touch_in(event)) != 0;
  });
  for (const Touch& over : std::exchange(restored_, {})) {
    events.push_back(
        {.kind = over.trigger ? Kind::kTriggerExit : Kind::kContactEnd, .a = over.a, .b = over.b});
  }
}

std::vector<Touch> Touches::all() const {
  std::vector<Touch> touches(present_.begin(), present_.end());
  touches.insert(touches.end(), restored_.begin(), restored_.end());
  return touches;
}

}  // namespace tickwire
