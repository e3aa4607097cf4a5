#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "client-cli/load/plan.hpp"
#include "client-cli/load/tally.hpp"
#include "client-cli/load/verifier.hpp"
#include "common/tls/tls.hpp"
#include "common/websocket/websocket.hpp"
#include "tickwire/session.hpp"

namespace tickwire::cli {

/// One connection of a crowd, without its socket. It speaks the whole protocol, and tells the tally
/// what happens. Its calls throw Closed or TlsError.
class Bot {
 public:
  /// `tls` is null for plain TCP.
  Bot(std::size_t index, Traits traits, const client::Options& options, std::unique_ptr<Tls> tls,
      Tally& tally, client::TimePoint now);

  void receive(std::string_view bytes, client::TimePoint now);
  void send(pb::ClientMessage& message) { session_.send(message); }
  void ping(client::TimePoint now) { session_.ping(now); }
  /// Call it every Session::kExpireInterval.
  void expire(client::TimePoint now);
  /// Bytes for the server. The caller removes those that it has taken.
  std::string& outgoing();

  /// Whether it has had a snapshot.
  [[nodiscard]] bool joined() const { return joined_; }
  /// Tells one room from another.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

 private:
  std::string& plain_outgoing();
  void read_upgrade_response(std::string_view& bytes);
  void take_in(std::string_view bytes, client::TimePoint now);

  std::size_t index_;
  Tally& tally_;
  client::Session session_;
  std::unique_ptr<Tls> tls_;
  std::optional<WebSocket> websocket_;
  std::optional<std::string> upgrade_response_;  // It is here until the WebSocket is open.
  std::unique_ptr<Verifier> verifier_;
  client::TimePoint next_check_;
  std::uint64_t epoch_ = 0;
  bool joined_ = false;
};

}  // namespace tickwire::cli
