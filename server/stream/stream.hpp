#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>

#include "proto/snapshot.hpp"
#include "stream/event_log.hpp"
#include "stream/frame_encoder.hpp"
#include "stream/headers.hpp"
#include "stream/mirror.hpp"
#include "stream/outbox.hpp"

namespace tickwire {

/// How far along the stream a client has been sent. It is all that the stream knows of a client.
struct Cursor {
  Audience audience;
  std::optional<Tick> frame;  // The newest one.
  Tick keyframe = 0;          // The newest one.
  Tick events = 0;            // Those up to this tick.
  Mirror::Revision definitions = 0;
};

/// One world's ticks, each encoded once for every encoding in use. Nothing is queued for a client:
/// it pulls what follows its cursor when it has room, and gets a keyframe if that is too long ago.
class Stream {
 public:
  /// `first` defines every body.
  Stream(const Snapshot& first, int tick_rate);
  Stream(const Stream&) = delete;

  void publish(const Snapshot& snapshot);

  /// For a client that comes in now.
  [[nodiscard]] Cursor start(Audience audience) const;
  /// Adds what follows the cursor to the outbox, until that is full, and moves the cursor on.
  /// The encoding is PLAIN or PACKED, and the cursor must not have lost events.
  void pull(pb::Encoding encoding, Cursor& cursor, Outbox& outbox);
  /// Whether events that the cursor has yet to pass are no longer kept.
  [[nodiscard]] bool lost_events(const Cursor& cursor) const {
    return cursor.frame && !event_log_.has_all_after(cursor.events);
  }

  /// For PLAIN or PACKED. It takes a pass over every body, so one is kept for a while.
  const pb::Checksum& checksum(pb::Encoding encoding);

  [[nodiscard]] Tick tick() const { return mirror_.tick(); }
  [[nodiscard]] int tick_rate() const { return tick_rate_; }
  [[nodiscard]] std::size_t body_count() const { return mirror_.body_count(); }
  [[nodiscard]] const GameState& game() const { return mirror_.game(); }

 private:
  /// A tick's definitions, events and frame.
  struct Link {
    Tick after;
    Tick tick;
    Mirror::Revision definitions;
    SharedBytes bytes;
    std::size_t frame_start;  // Where a client's own messages go in.
    EventLog::Entry events;
  };

  /// The latest ticks in one encoding. It exists only while some client pulls from it.
  struct Chain {
    std::unique_ptr<FrameEncoder> encoder;
    std::deque<Link> links;
    SharedBytes keyframe;  // Of the newest tick, once somebody has needed it.
    Tick last_pulled = 0;
  };

  bool follow(const Chain& chain, Cursor& cursor, Outbox& outbox) const;
  void restart(Chain& chain, Cursor& cursor, Outbox& outbox);
  void introduce(Cursor& cursor, Outbox& outbox);

  int tick_rate_;
  Tick history_;
  Mirror mirror_;
  std::array<std::optional<Chain>, 2> chains_;            // By encoding.
  std::array<std::optional<pb::Checksum>, 2> checksums_;  // Likewise.
  EventLog event_log_;
  Headers headers_;
  SharedBytes game_state_;  // Of the newest tick, once a newcomer has needed it.
};

}  // namespace tickwire
