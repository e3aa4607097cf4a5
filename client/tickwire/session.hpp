#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/body_state.hpp"
#include "proto/wire.pb.h"
#include "proto/wire/framing.hpp"
#include "tickwire/options.hpp"
#include "tickwire/time.hpp"

namespace tickwire::client {

/// Why a connection is over. The text is for a person, and safe to print.
class Closed : public std::runtime_error {
 public:
  explicit Closed(const std::string& reason, pb::Close::Code code = pb::Close::UNSPECIFIED)
      : std::runtime_error(reason), code_(code) {}

  /// The link failed, which neither end chose.
  static Closed lost(const std::string& reason) {
    Closed closed(reason);
    closed.lost_ = true;
    return closed;
  }

  /// Whether connecting again may help.
  [[nodiscard]] bool is_passing() const {
    return lost_ || code_ == pb::Close::SHUTTING_DOWN || code_ == pb::Close::TOO_SLOW;
  }
  /// UNSPECIFIED unless the server gave a reason.
  [[nodiscard]] pb::Close::Code code() const { return code_; }

 private:
  pb::Close::Code code_;
  bool lost_ = false;
};

/// The text with its control characters replaced, so that it cannot command a terminal.
std::string printable(std::string_view text);

/// The client's end of the protocol, with no socket and no clock: the hello, framing, tick numbers,
/// acknowledgements, probes and pings. `next`, `send` and `expire` throw Closed.
class Session {
 public:
  /// Call `expire` this often, and every frame is acknowledged within the protocol's 0.25 s.
  static constexpr std::chrono::milliseconds kExpireInterval{40};

  /// With `skim` it leaves definitions, events and parts unread and sends no pings, for load tests.
  Session(const Options& options, TimePoint now, bool skim = false);

  /// The next whole message in `bytes`, or null. A frame always has its tick. The caller may take
  /// the message apart; it lasts until the next call.
  pb::ServerMessage* next(std::string_view& bytes, TimePoint now);

  /// Queues the message, with any acknowledgement that is owed riding on it.
  void send(pb::ClientMessage& message);
  void ping(TimePoint now, bool for_checksum = false);
  void expire(TimePoint now);

  /// Bytes for the server. The caller removes those that it has taken.
  [[nodiscard]] std::string& outgoing() { return outgoing_; }
  [[nodiscard]] const std::optional<pb::Welcome>& welcome() const { return welcome_; }
  [[nodiscard]] std::optional<Seconds> round_trip() const { return round_trip_; }

 private:
  std::optional<std::string_view> next_encoded(std::string_view& bytes);
  void take_in(TimePoint now);
  void take_in(pb::Frame& frame, TimePoint now);
  void take_in(const pb::Probe& probe, TimePoint now);
  [[nodiscard]] Closed unreadable() const;

  Seconds timeout_;
  bool reconnects_;
  bool skim_;
  TimePoint last_heard_;
  TimePoint last_expired_;
  TimePoint ping_due_;
  MessageReader reader_;
  pb::ServerMessage message_;
  std::string outgoing_;
  std::optional<pb::Welcome> welcome_;
  std::optional<Tick> newest_tick_;
  std::optional<TimePoint> ack_due_;
  bool acks_at_once_ = false;
  std::optional<Seconds> round_trip_;
  TimePoint probed_at_;
  std::uint64_t bytes_since_probe_ = 0;
};

}  // namespace tickwire::client
