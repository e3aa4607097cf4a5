#include "tickwire/reconnection.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::client {
namespace {

constexpr Seconds kShortestWait{0.25};
constexpr Seconds kLongestWait{2};
// A connection that ends sooner counts as a failed try, or the two ends could spin.
constexpr Seconds kSettled{5};
// A game that was stopped for longer between two tries has not been trying all that time.
constexpr Seconds kLongestTry{12};
// It is open on every server, whatever scene a restart gave it.
constexpr const char* kDefaultRoom = "default";

}  // namespace

void Reconnection::received(std::uint64_t epoch, Tick tick) {
  options_.last_frame.set_epoch(epoch);
  options_.last_frame.set_tick(tick);
}

void Reconnection::welcomed(const pb::Welcome& welcome, TimePoint now) {
  welcomed_at_ = now;
  random_.seed(now.time_since_epoch().count());  // No two clients share the nanosecond.
  options_.resume = welcome.resume();
  options_.room = welcome.room();
  if (welcome.room() != kDefaultRoom) options_.scene = welcome.scene();
  if (options_.mode != pb::Hello::JOIN_ONLY) options_.mode = pb::Hello::JOIN_OR_CREATE;
}

std::optional<Seconds> Reconnection::ended(const Closed& why, TimePoint now) {
  if (why.code() == pb::Close::CANNOT_RESUME && !options_.resume.empty()) {
    options_.resume.clear();
    return Seconds{0};
  }
  if (const std::optional<TimePoint> since = std::exchange(welcomed_at_, {})) {
    ended_at_ = now;
    tried_for_ = {};
    if (now - *since >= kSettled) backoff_ = {};
  }
  if (!why.is_passing() || !ended_at_) return std::nullopt;
  tried_for_ += std::min<Seconds>(now - std::exchange(*ended_at_, now), kLongestTry);
  if (tried_for_ >= options_.reconnect_for) return std::nullopt;
  // A crowd that lost its server should not all come back in the same instant.
  const Seconds wait = backoff_ * std::uniform_real_distribution(0.5, 1.0)(random_);
  backoff_ = std::clamp(2 * backoff_, kShortestWait, kLongestWait);
  return wait;
}

}  // namespace tickwire::client
