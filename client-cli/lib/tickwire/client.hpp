#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "tickwire/address.hpp"
#include "tickwire/link.hpp"
#include "tickwire/replica.hpp"

namespace tickwire::client {

struct Options {
  Address address;
  pb::Role role = pb::SPECTATOR;
  std::string token;  // The admin role needs it.
  Interpolation interpolation = Interpolation::kLatest;
  pb::Encoding encoding = pb::PACKED;
  Seconds timeout{10};  // The longest that the server may stay silent.
};

/// A connection to a server, and a replica of its world. Only `wait` ever blocks.
/// Use it from one thread at a time.
class Client {
 public:
  using OnResult = std::function<void(const pb::Result&)>;
  /// The error of a command that may or may not have been carried out.
  static constexpr const char* kLost = "the connection ended before the result came";

  /// Starts connecting. A failure shows in `status` after a later `update`.
  explicit Client(Options options = {});

  /// Call it once a frame: takes in what has arrived, moves the picture on, and reports results.
  /// False once the connection is over; `status().closed` then says why.
  bool update();
  /// For tools with no frames to draw: sleeps until there is something for `update` to take in.
  void wait();

  [[nodiscard]] const Replica& world() const { return world_; }
  [[nodiscard]] const Status& status() const { return status_; }
  /// The moment that `world` was last drawn for.
  [[nodiscard]] TimePoint time() const { return time_; }

  /// Needs the admin role. `on_result` is called once, from `update`; if the connection ends first,
  /// with the error kLost.
  void send(pb::Command command, OnResult on_result = {});
  /// Needs the player role. Fills in the input's sequence number, and returns it.
  std::uint32_t send_input(pb::Input input);

  /// Connects afresh. The world stays on show until the server's first snapshot replaces it.
  void reconnect();

 private:
  void connect();
  void report(std::uint32_t request, const pb::Result& result);
  void fail_lost_requests();

  Options options_;
  std::unique_ptr<Link> link_;
  Replica world_;
  Status status_;
  TimePoint time_;
  std::map<std::uint32_t, OnResult> awaited_;
  std::uint32_t next_request_ = 1;
  std::uint32_t first_live_request_ = 1;  // Earlier ones went to a connection that is over.
  std::uint32_t last_input_ = 0;
};

}  // namespace tickwire::client
