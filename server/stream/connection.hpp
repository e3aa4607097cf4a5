#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "proto/framing.hpp"
#include "proto/wire.pb.h"
#include "stream/outbox.hpp"
#include "stream/stream.hpp"

namespace tickwire {

struct StreamCounts {
  std::uint64_t viewers = 0;  // Clients that were welcomed and asked for frames.
  std::uint64_t inputs = 0;
  std::uint64_t resyncs = 0;  // Keyframes for clients that had fallen behind.
};

/// What the connections of one server share.
struct Host {
  Stream& stream;
  std::uint64_t epoch = 0;
  std::optional<std::string> admin_token;
  std::function<std::string()> trouble;  // For the welcome. It is optional.
  StreamCounts counts;
};

/// The protocol for one client, over any ordered byte stream. Bytes and time are handed in.
class Connection {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  /// How often `expire` is to be called. It also renews the allowance for reading.
  static constexpr std::chrono::milliseconds kExpiryInterval{100};

  Connection(Host& host, TimePoint now);

  /// How much to read next. While it is zero, the transport's flow control holds the client up.
  [[nodiscard]] std::size_t read_allowance() const;
  /// `overhead` is what the transport read beside them, which counts against the allowance too.
  void receive(std::string_view bytes, std::size_t overhead = 0);

  /// Fills `views` with the next bytes to write, and returns the part of it that it used.
  [[nodiscard]] std::span<std::string_view> output(std::span<std::string_view> views);
  void wrote(std::size_t bytes);

  /// An admin's requests, oldest first, for the caller to take. Nothing is read while any wait.
  [[nodiscard]] std::list<pb::Request>& requests() { return requests_; }
  void reply(const pb::Reply& reply);

  void expire(TimePoint now);
  /// Sends the reason after what is already on its way, and then nothing. The first one counts.
  void close(pb::Close reason);
  [[nodiscard]] const std::optional<pb::Close>& close_reason() const { return close_; }
  /// Whether a closed client has had its time to read the reason and hang up.
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  void handle(std::string_view bytes);
  void on_hello(const pb::Hello& hello);
  void on_input(const pb::Input& input);
  void on_request(const pb::Request& request);
  void on_ack(Tick tick);
  void answer(int field, const google::protobuf::MessageLite& part);
  void fail(pb::Close::Code code, std::string reason);

  void refill();
  void pull_frames();
  bool awaits_acks();
  void close_if_events_were_lost();

  Host& host_;
  MessageReader reader_{kMaxClientMessage};
  std::ptrdiff_t allowance_;      // Below zero, it is a debt.
  std::optional<pb::Role> role_;  // Once welcomed.
  pb::Encoding encoding_ = pb::NO_FRAMES;
  std::list<pb::Request> requests_;

  Cursor cursor_;
  Outbox outbox_;
  std::string answers_;  // This client's own messages, which join the next batch.
  std::optional<Tick> acked_;
  bool held_ = false;  // Frames are held back until acknowledgements catch up.

  TimePoint last_progress_;
  bool progressed_ = false;  // Since `expire`, which spares the steady path from reading a clock.
  std::optional<pb::Close> close_;
  bool finished_ = false;
};

}  // namespace tickwire
