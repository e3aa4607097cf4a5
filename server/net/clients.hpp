#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "net/channel.hpp"
#include "net/log_throttle.hpp"
#include "net/poller.hpp"
#include "stream/connection.hpp"

namespace tickwire {

struct Traffic {
  std::uint64_t accepted = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::map<pb::Close::Code, std::uint64_t> closes;  // By the server.
};

/// Carries bytes between every client's socket and its Connection, in sweeps over all of them.
/// No call waits, and a client in step costs no allocation, lock or timer.
class Clients {
 public:
  Clients(Host& host, std::size_t max_clients);
  ~Clients();

  void add(Channel channel, std::string address);
  /// Reads from the sockets that have input, and writes to those that have room again.
  void sweep();
  /// One write to each client that the host has had news for.
  void send();
  /// Call it every Connection::kExpiryInterval.
  void expire();
  void close_all(const pb::Close& reason);

  [[nodiscard]] Poller& poller() { return poller_; }
  [[nodiscard]] std::size_t size() const { return clients_.size(); }
  [[nodiscard]] std::size_t lagging() const;
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

 private:
  struct Client;

  void read(Client& client);
  void serve(Client& client);
  /// Returns whether all was written.
  bool write(Client& client);
  void begin_closing(Client& client, const pb::Close& reason);
  void drop(Client& client);
  void remove_gone();

  Host& host_;
  std::size_t max_clients_;
  Poller poller_;
  std::vector<std::unique_ptr<Client>> clients_;
  std::vector<Client*> with_news_;
  std::size_t closing_ = 0;
  bool any_gone_ = false;
  Traffic traffic_;
  LogThrottle close_log_;

  // Shared, since one client is served at a time.
  std::array<char, 64 << 10> read_buffer_{};
  std::array<std::string_view, Outbox::kMaxChunks> views_;
};

}  // namespace tickwire
