#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <vector>

#include "stream/event_log.hpp"
#include "stream/frame_encoder.hpp"
#include "stream/mirror.hpp"

namespace tickwire {

/// The latest frames in one encoding and at one rate, shared by all the clients that follow it.
class Chain {
 public:
  /// A frame, and what must be sent before it.
  struct Link {
    Tick after;
    Tick tick;
    bool junction;  // It can follow any chain's frame of the tick `after`.
    Definitions::Revision definitions;
    SharedBytes bytes;  // Definitions, and then the frame.
    std::size_t frame_start;
    std::vector<EventLog::Entry> events;
  };

  /// It starts from the mirror as it is, and has a frame on each tick that `spacing` divides.
  Chain(pb::Encoding encoding, Tick spacing, int tick_rate, const Mirror& mirror);

  /// Give it each snapshot twice: before the mirror has it, and after.
  void gather(const Snapshot& snapshot);
  void extend(const Snapshot& snapshot, const EventLog::Entry& events);

  /// Of the newest frame.
  [[nodiscard]] Tick tick() const { return tick_; }
  /// Null if there is none yet, or no longer.
  [[nodiscard]] const Link* link_after(Tick tick) const;
  /// Only while the mirror is on the chain's tick.
  const SharedBytes& keyframe();

  /// Makes the next link a junction.
  void open_now() { opens_now_ = true; }
  /// Makes a junction of the next link that follows a frame of every chain. Those are seconds
  /// apart, since each costs this chain's own clients some bytes.
  void open_soon() { opens_soon_ = true; }

  void mark_used() { last_used_ = mirror_.tick(); }
  /// Whether it has moved on beyond the reach of everyone who has used it.
  [[nodiscard]] bool abandoned() const { return !links_.empty() && links_[0].after > last_used_; }

 private:
  void append_link(const Changes& changes);
  [[nodiscard]] bool keeps_oldest_link() const;

  const Mirror& mirror_;
  std::unique_ptr<FrameEncoder> encoder_;
  Tick spacing_;
  Tick second_;
  Tick tick_;
  Tick last_used_;
  Definitions::Revision revision_;
  bool opens_now_ = false;
  bool opens_soon_ = false;

  std::deque<Link> links_;
  std::size_t links_size_ = 0;
  std::size_t events_memory_ = 0;
  SharedBytes keyframe_;  // Of the newest frame, once somebody has needed it.
  std::size_t keyframe_size_ = 0;

  // Since the newest frame. Bodies are sorted by id.
  std::vector<BodyState> states_;
  std::vector<BodyId> born_;
  std::vector<BodyId> removed_;
  std::vector<EventLog::Entry> events_;
};

}  // namespace tickwire
