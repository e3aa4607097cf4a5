#include "client-cli/play/controls.hpp"

namespace tickwire::cli {
namespace {

using client::TimePoint;

// Keyboards usually repeat after up to half a second, and then at least ten times a second.
constexpr std::chrono::milliseconds kFirstRepeat{520};
constexpr std::chrono::milliseconds kNextRepeat{120};

}  // namespace

void Controls::Axis::press(float toward, TimePoint now) {
  until = now + (at(now) == toward ? kNextRepeat : kFirstRepeat);
  direction = toward;
}

void Controls::Axis::prolong(TimePoint now) {
  if (at(now) != 0) until = now + kFirstRepeat;
}

client::Input Controls::read(std::string_view keys, TimePoint now) {
  std::uint32_t buttons = 0;
  for (const char key : keys) {
    if (key == 'w' || key == 's') z_.press(key == 's' ? 1 : -1, now);
    if (key == 'a' || key == 'd') x_.press(key == 'd' ? 1 : -1, now);
    if (key == 'x') x_ = z_ = {};
    if (key == ' ') buttons |= client::Input::kJump;
    if (key >= '1' && key <= '9') buttons |= 1U << (key - '0');
  }
  if (buttons != 0) {  // The button has ended the repeats of a key that may still be down.
    x_.prolong(now);
    z_.prolong(now);
  }
  return {.move = {x_.at(now), z_.at(now)}, .buttons = buttons};
}

}  // namespace tickwire::cli
