#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "stream/frames/event_log.hpp"
#include "stream/frames/frame_encoder.hpp"
#include "stream/frames/mirror.hpp"
#include "stream/interest/region_frames.hpp"

namespace tickwire {

/// The latest frames in one format and at one rate, shared by all the clients that follow it.
class Chain {
 public:
  /// A frame, and what must be sent before it.
  struct Link {
    Tick after;
    Tick tick;
    bool junction;  // It can follow any chain's frame of the tick `after`.
    Definitions::Revision definitions;
    SharedBytes bytes;  // Definitions or the regions' parts, and then the frame.
    std::size_t frame_start;
    std::vector<EventLog::Entry> events;
    std::vector<Part> parts;  // In a world with a view radius.
  };

  /// It starts from the mirror as it is, and has a frame on each tick that `spacing` divides.
  /// The regions are null in a world without a view radius.
  Chain(Format format, Tick spacing, int tick_rate, const Mirror& mirror, const Regions* regions);
  Chain(const Chain&) = delete;

  /// Give it each snapshot twice: before the mirror has it, and after.
  void gather(const Snapshot& snapshot);
  void extend(const Snapshot& snapshot, const EventLog::Entry& events);
  /// Makes a frame now of the ticks since the last, if there are any.
  void flush();

  /// Of the newest frame.
  [[nodiscard]] Tick tick() const { return tick_; }
  /// Null if there is none yet, or no longer.
  [[nodiscard]] const Link* link_after(Tick tick) const;
  /// Only while the mirror is on the chain's tick. With regions, theirs go before the chain's own.
  const SharedBytes& keyframe();
  const SharedBytes& keyframe(const Region& region) { return region_frames_->keyframe(region); }

  /// Makes the next link a junction.
  void open_now() { opens_now_ = true; }
  /// Makes a junction of the next link that follows a frame of every chain. Those are seconds
  /// apart, since each costs this chain's own clients some bytes.
  void open_soon() { opens_soon_ = true; }

  void mark_used() { last_used_ = mirror_.tick(); }
  /// Whether it has moved on beyond the reach of everyone who has used it.
  [[nodiscard]] bool abandoned() const { return !links_.empty() && links_[0].after > last_used_; }

 private:
  void append_definitions(std::string& out);
  void append_link(const Changes& changes);
  [[nodiscard]] bool keeps_oldest_link() const;

  const Mirror& mirror_;
  Format format_;
  std::unique_ptr<FrameEncoder> encoder_;      // Either this,
  std::optional<RegionFrames> region_frames_;  // or this.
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
