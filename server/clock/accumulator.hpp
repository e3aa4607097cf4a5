#pragma once

#include <chrono>
#include <cstdint>

namespace tickwire {

/// Turns elapsed time into whole steps. It counts in integers from one start, so it never drifts.
class Accumulator {
 public:
  explicit Accumulator(int tick_rate);

  /// Owes a step for every tick that has come due. Returns how many of them were dropped instead,
  /// because more than 0.25 s of steps were owed.
  std::int64_t advance(std::chrono::nanoseconds since_start);
  /// Pays off one step, if any is owed.
  bool take_step();

  /// When the next step is, or was, due.
  [[nodiscard]] std::chrono::nanoseconds next_due() const;

 private:
  std::int64_t tick_rate_;
  std::int64_t max_owed_;
  std::int64_t due_ = 0;
  std::int64_t settled_ = 0;  // Steps taken or dropped.
};

}  // namespace tickwire
