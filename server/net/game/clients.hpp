#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "net/game/io_pool.hpp"
#include "net/game/transport.hpp"
#include "net/log_throttle.hpp"
#include "net/os/poller.hpp"
#include "stream/connection/connection.hpp"

namespace tickwire {

struct Traffic {
  std::uint64_t accepted = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::map<pb::Close::Code, std::uint64_t> closes;  // The server made these.
};

/// Carries bytes between every client's socket and its Connection, in sweeps over all of them.
/// No call waits, and a client in step costs no allocation, lock or timer.
class Clients {
 public:
  Clients(Host& host, std::size_t max_clients, std::size_t threads);
  ~Clients();

  /// With a `refusal`, the client is only told that.
  void add(Transport transport, std::string address, std::optional<pb::Close> refusal = {});
  /// Reads from the sockets that have input, and writes to those that have room again.
  void sweep();
  /// One write to each client that the host has had news for.
  void send();
  /// Call it every Connection::kExpiryInterval.
  void expire();
  void close_all(const pb::Close& reason);

  [[nodiscard]] Poller& poller() { return poller_; }
  [[nodiscard]] std::size_t size() const { return clients_.size(); }
  /// The last `expire` counted them.
  [[nodiscard]] std::size_t lagging() const { return lagging_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

 private:
  struct Client;

  struct Write {
    Client* client;
    std::size_t first_part;
    std::size_t parts;
    std::size_t written = 0;
  };

  /// Returns whether there is a place for one more.
  bool make_place();
  [[nodiscard]] pb::Close full() const;
  static void fetch(Client& client);
  void deliver(Client& client);
  /// Has the I/O pool make the first write to each of these with news. It is nearly always the only
  /// one.
  void write_together(std::size_t first, std::size_t last);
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
  // Those that have yet to say hello, and to hang up. The oldest are first.
  std::list<Client*> silent_;
  std::list<Client*> closing_;
  std::size_t gone_ = 0;
  std::size_t lagging_ = 0;
  int link_turn_ = 0;
  Traffic traffic_;
  LogThrottle close_log_;
  IoPool io_pool_;

  // Kept for their memory.
  std::array<std::string_view, Outbox::kMaxChunks> views_;
  std::vector<Write> writes_;
  std::vector<std::string_view> parts_;
};

}  // namespace tickwire
