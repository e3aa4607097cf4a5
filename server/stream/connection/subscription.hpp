#pragma once

#include <cstdint>
#include <optional>

#include "proto/wire.pb.h"
#include "stream/connection/outbox.hpp"
#include "stream/pacing/pacer.hpp"
#include "stream/pacing/probe.hpp"
#include "stream/stream.hpp"

namespace tickwire {

/// One client's way through a stream: what it is sent next, at which rate, and when it must wait.
class Subscription {
 public:
  /// What a hello asks of the stream.
  struct Wishes {
    pb::Encoding encoding = pb::NO_FRAMES;
    std::uint32_t max_rate = 0;
    bool answers_probes = false;
    Vec3 camera{0};
    float view_radius = 0;
  };

  /// The encoding is PLAIN or PACKED. The stream must outlive this, and so must `resyncs`, which
  /// counts the times that a client falls too far behind to go on without a keyframe.
  Subscription(Stream& stream, Audience audience, const Wishes& wishes, std::uint64_t& resyncs);

  /// Adds what is due. It must not have lost events.
  void pull(Outbox& outbox);
  /// Adds the ticks since its last frame, which a slower rate or a probe would leave for later.
  void pull_last_ticks(Outbox& outbox);

  /// The client has the frame of this tick, which has been sent. Returns whether that is news.
  bool acknowledge(Tick tick);
  void take_receipt(const pb::Receipt& receipt);
  void set_camera(Vec3 position);
  void ask_for_checksum() { owes_checksum_ = true; }
  /// The one that was asked for, once the newest frame sent has one.
  std::optional<pb::Checksum> take_checksum();

  /// Of those sent, or zero.
  [[nodiscard]] Tick newest_frame() const { return cursor_.frame.value_or(0); }
  /// Zero if it is sent the whole world.
  [[nodiscard]] float view_radius() const { return cursor_.view ? cursor_.view->radius() : 0; }
  [[nodiscard]] bool lost_events() const { return stream_.lost_events(cursor_); }
  [[nodiscard]] bool awaits_receipt() const { return probe_.awaits_receipt(); }
  /// Whether frames are held back until the client says what it has.
  [[nodiscard]] bool awaits_client() const { return held_ || awaits_receipt(); }
  /// Whether it is too far behind to be sent every frame.
  [[nodiscard]] bool lags() const;

 private:
  void follow(Outbox& outbox);
  void catch_up(Outbox& outbox);
  [[nodiscard]] bool outruns_acks() const;

  Stream& stream_;
  std::uint64_t& resyncs_;
  Cursor cursor_;
  Probe probe_;
  Pacer pacer_;
  std::optional<Tick> acked_;
  bool held_ = false;
  bool owes_checksum_ = false;
  std::optional<Tick> checksum_tick_;  // Of the last one taken.
};

}  // namespace tickwire
