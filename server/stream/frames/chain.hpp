#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "stream/frames/event_log.hpp"
#include "stream/frames/frame_encoder.hpp"
#include "stream/frames/mirror.hpp"

namespace tickwire {

/// One region's share of a frame. Its slices are of that frame's bytes.
struct Part {
  /// A body that has come to the region, or has a new definition.
  struct Arrival {
    BodyId body;
    RegionId from;  // It is zero if even those who had the body must be told of it again.
    Introduction introduction;
  };

  RegionId region{};
  std::vector<Arrival> arrivals;  // These are sorted by body.
  Slice delta;                    // This is for clients that had the region in the frame before.

  // The rest are for clients that had not, if there are any.
  std::shared_ptr<const Introduction> residents;  // It leaves out the arrivals.
  Slice keyframe;
  bool starts_over = false;  // There is no delta, so everyone takes the keyframe.
};

/// A frame that is coded against the one before it, with all that must be sent ahead of it.
struct Delta {
  Tick after = 0;  // The frame before had this tick.
  Tick tick = 0;
  bool junction = false;  // It can follow any chain's frame of the tick `after`.
  std::vector<EventLog::Entry> events;
  SharedBytes bytes;  // They hold definitions or the regions' parts, and then the frame.
  std::size_t frame_start = 0;
  Definitions::Revision definitions = 0;  // Its definitions bring a client to this revision.
  std::vector<Part> parts;  // These are sorted by region, and leave out those with nothing to say.
};

/// Turns changes into a chain's bytes, for the whole world or region by region.
class ChainEncoder {
 public:
  virtual ~ChainEncoder() = default;

  /// The chain calls it after each snapshot, also between two frames.
  virtual void gather() {}
  /// Writes the delta's bytes, and notes in it where their pieces are.
  virtual void append_delta(std::string& out, const Changes& changes, Delta& delta) = 0;
  virtual void append_keyframe(std::string& out, bool bare) = 0;

  std::size_t keyframe_size = 0;  // A keyframe takes about so many bytes.
};

/// The latest frames in one format and at one rate, shared by all the clients that follow it.
class Chain {
 public:
  /// It starts from the mirror as it is, and has a frame on each tick that `spacing` divides.
  Chain(std::unique_ptr<ChainEncoder> encoder, Tick spacing, int tick_rate, const Mirror& mirror);
  Chain(const Chain&) = delete;

  /// Give it each snapshot twice: before the mirror has it, and after.
  void gather(const Snapshot& snapshot);
  void extend(const Snapshot& snapshot, const EventLog::Entry& events);
  /// Makes a frame now of the ticks since the last, if there are any.
  void flush();

  /// Returns the newest frame's tick.
  [[nodiscard]] Tick tick() const { return tick_; }
  /// Returns null if there is none yet, or no longer.
  [[nodiscard]] const Delta* delta_after(Tick tick) const;
  /// The mirror must be on the chain's tick. A chain's keyframes are all bare, or none is.
  const SharedBytes& keyframe(bool bare);
  [[nodiscard]] ChainEncoder& encoder() { return *encoder_; }

  /// Makes the next delta a junction.
  void open_now() { opens_now_ = true; }
  /// Makes a junction of the next delta that follows a frame of every chain. Those are a second
  /// apart, since each costs this chain's own clients some bytes.
  void open_soon() { opens_soon_ = true; }

  void mark_used() { last_used_ = mirror_.tick(); }
  /// Whether it has moved on beyond the reach of everyone who has used it.
  [[nodiscard]] bool abandoned() const { return !deltas_.empty() && deltas_[0].after > last_used_; }

 private:
  void append_delta(const Changes& changes);
  [[nodiscard]] bool keeps_oldest_delta() const;

  const Mirror& mirror_;
  std::unique_ptr<ChainEncoder> encoder_;
  Tick spacing_;
  Tick second_;  // A second has so many ticks.
  Tick tick_;
  Tick last_used_;
  bool opens_now_ = false;
  bool opens_soon_ = false;

  std::deque<Delta> deltas_;
  std::size_t deltas_size_ = 0;
  std::size_t events_memory_ = 0;
  SharedBytes keyframe_;  // It is the newest frame's, once somebody has needed it.

  // These have gathered since the newest frame. Bodies are sorted by id.
  std::vector<BodyState> states_;
  std::vector<BodyId> born_;
  std::vector<BodyId> removed_;
  std::vector<EventLog::Entry> events_;
};

}  // namespace tickwire
