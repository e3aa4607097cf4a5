#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "proto/snapshot.hpp"
#include "stream/chain.hpp"
#include "stream/event_log.hpp"
#include "stream/headers.hpp"
#include "stream/mirror.hpp"
#include "stream/outbox.hpp"
#include "stream/pacer.hpp"

namespace tickwire {

/// How far along the stream a client has been sent. It is all that the stream knows of a client.
struct Cursor {
  Audience audience;
  std::optional<Tick> frame;  // The newest one.
  Tick keyframe = 0;          // The newest one.
  Tick events = 0;            // Those up to this tick.
  Definitions::Revision definitions = 0;
  Tier tier = 0;       // Of the chain that it follows.
  bool adrift = true;  // It follows none, and needs a keyframe.
};

/// One world's ticks, encoded once for every encoding and rate in use. Nothing is queued for a
/// client: it pulls what follows its cursor when it has room, and gets a keyframe if that is too
/// long ago.
class Stream {
 public:
  /// `first` defines every body.
  Stream(const Snapshot& first, int tick_rate);
  Stream(const Stream&) = delete;

  void publish(const Snapshot& snapshot);

  /// For a client that comes in now.
  [[nodiscard]] Cursor start(Audience audience) const;
  /// Adds what follows the cursor to the outbox, until that is full, and moves the cursor on. It
  /// changes to `tier` at the first junction, and is left adrift if its chain has gone on too far.
  /// The encoding is PLAIN or PACKED, and the cursor must not have lost events.
  void follow(pb::Encoding encoding, Tier tier, Cursor& cursor, Outbox& outbox);
  /// Likewise for a cursor that is adrift, up to a keyframe. That may take several calls.
  void restart(pb::Encoding encoding, Tier tier, Cursor& cursor, Outbox& outbox);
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
  Chain& use_chain(pb::Encoding encoding, Tier tier);
  void send(const Chain::Link& link, Cursor& cursor, Outbox& outbox) const;
  void introduce(Cursor& cursor, Outbox& outbox);

  int tick_rate_;
  Mirror mirror_;
  std::vector<std::optional<Chain>> chains_;  // By tier, then encoding. Only those in use.
  std::array<std::optional<pb::Checksum>, 2> checksums_;  // By encoding.
  EventLog event_log_;
  Headers headers_;
  SharedBytes game_state_;  // Of the newest tick, once a newcomer has needed it.
};

}  // namespace tickwire
