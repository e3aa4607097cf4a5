#include "proto/wire/input.hpp"

#include <algorithm>
#include <cmath>

#include "proto/wire/vectors.hpp"

namespace tickwire {
namespace {

bool read_clamped_pair(const Floats& list, float limit, glm::vec2& pair) {
  if (list.size() > 2 || !are_finite(list)) return false;
  for (int i = 0; i < list.size(); ++i) pair[i] = std::clamp(list[i], -limit, limit);
  return true;
}

}  // namespace

std::optional<PlainInput> PlainInput::from(const pb::Input& message) {
  PlainInput input{.sequence = message.sequence(), .buttons = message.buttons()};
  if (std::isfinite(message.view_tick())) input.view_tick = std::max(message.view_tick(), 0.0);
  const bool is_valid = read_clamped_pair(message.move(), 1, input.move) &&
                        read_clamped_pair(message.look(), kLargestAngle, input.look);
  return is_valid ? std::optional(input) : std::nullopt;
}

void PlainInput::write(pb::Input& message) const {
  message.set_sequence(sequence);
  message.set_buttons(buttons);
  message.mutable_move()->Assign(&move.x, &move.x + 2);
  message.mutable_look()->Assign(&look.x, &look.x + 2);
  message.set_view_tick(view_tick);
}

}  // namespace tickwire
