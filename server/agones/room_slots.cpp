#include "agones/room_slots.hpp"

#include <algorithm>

namespace tickwire::agones {

std::int64_t RoomSlots::correction(std::int64_t count, std::int64_t capacity, std::int64_t rooms,
                                   TimePoint now) {
  // Take in what others have done to the counter.
  used_ = std::min(used_, count);
  promised_.resize(count - used_, now);

  // A new room takes the oldest promise. One that nobody allocated needs a slot all the same.
  for (; used_ < rooms && !promised_.empty(); ++used_) promised_.pop_front();
  used_ = std::min(rooms, capacity);

  while (!promised_.empty() && now - promised_.front() >= kJoinTime) promised_.pop_front();
  return total() - count;
}

}  // namespace tickwire::agones
