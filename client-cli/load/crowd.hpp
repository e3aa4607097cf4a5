#pragma once

#include <netdb.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client-cli/load/tally.hpp"
#include "tickwire/address.hpp"
#include "tickwire/session.hpp"

namespace tickwire::cli {

struct CrowdOptions {
  client::Address peer;  // In numbers.
  client::Options session;
  std::size_t size = 0;
  double input_rate = 0;
};

/// Many real connections on one thread. They speak the whole protocol, but do not decode poses.
/// It uses epoll itself, since Asio would spend a second system call on every snapshot.
class Crowd {
 public:
  /// Throws if this process may not open that many sockets.
  Crowd(CrowdOptions options, Tally& tally);
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  ~Crowd();

  /// Dials, reads and sends whatever is due. Waits a few milliseconds at most.
  void pump();

 private:
  struct Bot {
    int socket = -1;
    std::optional<client::Session> session;  // While it has a socket.
    std::uint32_t inputs = 0;
    bool awaits_room = false;  // To write in.
  };

  /// Runs the action if the bot is still there, and drops the bot if that throws Closed.
  void with_bot(std::size_t index, void (Crowd::*action)(std::size_t));
  void dial_more();
  void dial(std::size_t index);
  void read(std::size_t index);
  void write(std::size_t index);
  void send_input(std::size_t index);
  void expire(std::size_t index);
  void send_due_inputs(client::TimePoint now);
  void watch(std::size_t index, int operation, bool for_room);

  CrowdOptions options_;
  Tally& tally_;
  std::unique_ptr<addrinfo, void (*)(addrinfo*)> peer_;
  std::vector<Bot> bots_;
  int epoll_;
  std::size_t dialled_ = 0;
  client::TimePoint start_ = client::Clock::now();
  client::TimePoint next_expiry_ = start_;
  std::uint64_t next_input_ = 0;
  pb::ClientMessage input_;
  std::vector<char> buffer_;
};

}  // namespace tickwire::cli
