#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <glm/vec2.hpp>

#include "proto/game.pb.h"

namespace tickwire {

/// A pb::Input that is cheap to keep, and whose numbers are in range.
struct PlainInput {
  /// Clamps what is out of range, and takes what is missing or not finite as zero.
  static PlainInput from(const pb::Input& message);
  void write(pb::Input& message) const;

  [[nodiscard]] bool moves() const { return move != glm::vec2{0}; }

  std::uint32_t sequence = 0;
  std::uint32_t buttons = 0;
  glm::vec2 move{0};
  glm::vec2 look{0};
  double view_tick = 0;
};

/// Turns one client's input, which comes in fits and starts, into at most one input a tick.
///
/// Prediction is exact while each input is applied for exactly one tick, and that takes a few in
/// reserve on a link that jitters. Each one in reserve is a tick of delay, so the queue keeps only
/// as many as the link has lately needed, and merges the rest.
class InputQueue {
 public:
  explicit InputQueue(int tick_rate);

  /// Drops an input whose sequence number is not new. One numbered 0 is always new.
  void push(const PlainInput& input);
  /// Call it once a tick. With nothing to give, the last input holds; when that lapses, it gives
  /// one that lets go of everything.
  std::optional<PlainInput> pop();

  [[nodiscard]] std::size_t size() const { return waiting_.size(); }

 private:
  bool merge_one();
  void adapt_to_arrivals();
  std::optional<PlainInput> starve();
  void review_reserve();

  int lapse_ticks_;
  int review_ticks_;

  std::vector<PlainInput> waiting_;
  PlainInput applied_;
  std::uint32_t newest_sequence_ = 0;
  int silent_ticks_ = 0;
  int starved_ticks_ = 0;  // In a row.
  bool overdue_ = false;   // It ran dry for a moment, and has yet to see the inputs that were late.
  int wary_ticks_ = 0;     // How much longer the last hiccup is remembered.

  std::size_t reserve_ = 0;  // How many may be left waiting after a tick.
  // Of those left waiting, since the last review.
  std::size_t fewest_ = 0;
  std::size_t most_ = 0;
  int ticks_since_review_ = 0;
};

}  // namespace tickwire
