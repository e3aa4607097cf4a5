#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "proto/wire/snapshot.hpp"
#include "stream/connection/outbox.hpp"
#include "stream/frames/chain.hpp"
#include "stream/frames/event_log.hpp"
#include "stream/frames/headers.hpp"
#include "stream/frames/mirror.hpp"
#include "stream/interest/views.hpp"
#include "stream/pacing/pacer.hpp"

namespace tickwire {

/// How far along the stream a client has been sent. It is all that the stream knows of a client.
struct Cursor {
  Audience audience;
  pb::Encoding encoding = pb::PLAIN;  // Or PACKED.
  std::shared_ptr<View> view;         // Null in a world without a view radius.
  std::optional<Tick> frame;          // The newest one.
  Tick keyframe = 0;                  // The newest one.
  Tick events = 0;                    // Those up to this tick.
  Definitions::Revision definitions = 0;
  Tier tier = 0;                                         // Of the chain that it follows.
  Tier first_coarse = std::numeric_limits<Tier>::max();  // Packed frames are, from this tier on.
  bool adrift = true;                                    // It follows none, and needs a keyframe.

  [[nodiscard]] Format format_at(Tier at) const {
    return {.encoding = encoding, .coarse = encoding == pb::PACKED && at >= first_coarse};
  }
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
  /// For a tick's time that passes without a snapshot. Slower chains come up to the present.
  void stand_still();

  /// For a client that comes in now. The camera and the radius are as in its hello.
  [[nodiscard]] Cursor start(Audience audience, pb::Encoding encoding, Vec3 camera = Vec3(0),
                             float view_radius = 0);
  /// Adds what follows the cursor to the outbox, until that is full, and moves the cursor on. It
  /// changes to `tier` at the first junction, and is left adrift if its chain has gone on too far.
  /// The cursor must not have lost events.
  void follow(Tier tier, Cursor& cursor, Outbox& outbox);
  /// Likewise for a cursor that is adrift, up to a keyframe. That may take several calls.
  void restart(Tier tier, Cursor& cursor, Outbox& outbox);
  /// The start of that: the definitions. Returns whether they are all sent.
  bool define(Cursor& cursor, Outbox& outbox);
  /// Whether events that the cursor has yet to pass are no longer kept.
  [[nodiscard]] bool lost_events(const Cursor& cursor) const {
    return cursor.frame &&
           (!event_log_.has_all_after(cursor.events) || (cursor.view && cursor.view->overflowed()));
  }

  /// Each tick has a budget of bytes for clients that are adrift, so that a crowd of newcomers does
  /// not hold up the frames of the rest.
  [[nodiscard]] bool has_budget() const { return budget_ > 0; }
  void spend(std::size_t bytes) { budget_ -= static_cast<std::ptrdiff_t>(bytes); }

  /// Of the cursor's newest frame. It takes a pass over every body, so there is one only while that
  /// frame is the present, on the few ticks a second that all chains share.
  std::optional<pb::Checksum> checksum(const Cursor& cursor);
  /// Roughly what the client needs at the full rate, in bytes a second. It takes such a pass too.
  [[nodiscard]] double full_bandwidth(const Cursor& cursor) const;

  [[nodiscard]] Tick tick() const { return mirror_.tick(); }
  [[nodiscard]] int tick_rate() const { return tick_rate_; }
  [[nodiscard]] std::size_t body_count() const { return mirror_.body_count(); }
  [[nodiscard]] std::size_t definitions_size() const { return mirror_.definitions().size(); }
  [[nodiscard]] const GameState& game() const { return mirror_.game(); }

 private:
  static constexpr std::size_t kFormats = 3;

  Chain& use_chain(Tier tier, const Cursor& cursor);
  void send(const Chain::Link& link, Cursor& cursor, Outbox& outbox) const;
  void renew_budget();
  void introduce(Cursor& cursor, Outbox& outbox);
  [[nodiscard]] std::vector<BodyState> states(const Cursor& cursor) const;
  [[nodiscard]] const Regions* regions() const { return views_ ? &views_->regions() : nullptr; }

  int tick_rate_;
  Mirror mirror_;
  std::optional<Views> views_;                // In a world with a view radius.
  std::vector<std::optional<Chain>> chains_;  // By tier, then format. Only those in use.
  std::array<std::optional<pb::Checksum>, kFormats> checksums_;  // Of the whole world.
  EventLog event_log_;
  Headers headers_;
  SharedBytes game_state_;  // Of the newest tick, once a newcomer has needed it.
  std::ptrdiff_t budget_ = 0;
};

}  // namespace tickwire
