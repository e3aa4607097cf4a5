#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "client-cli/load/bot.hpp"
#include "client-cli/load/sockets.hpp"
#include "tickwire/trust.hpp"

namespace tickwire::cli {

/// Many bots on real connections, on one thread and to a schedule.
/// It uses epoll itself, since Asio would spend a second system call on every snapshot.
class Crowd {
 public:
  /// `peer` is the options' address in numbers. Throws if this process may not open that many
  /// sockets.
  Crowd(const CrowdPlan& plan, client::Options options, const client::Address& peer, Tally& tally);
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  ~Crowd();

  /// Dials, reads and sends whatever is due. Waits a millisecond at most.
  void pump();

 private:
  struct Place {
    Traits traits;
    int socket = -1;
    std::optional<Bot> bot;    // Unless it has stalled, is leaving or has failed.
    bool leaving = false;      // Once the server has let it go, it comes back.
    bool awaits_room = false;  // To write in.
  };

  /// Runs the action on the bot, if there is one, and drops the bot if that fails.
  template <class Action>
  void with_bot(std::size_t index, const Action& action);
  void drop(std::size_t index, const std::string& reason);
  void dial(std::size_t index, client::TimePoint due);
  void read(std::size_t index, Bot& bot);
  void write(std::size_t index, Bot& bot);
  void watch(std::size_t index, int operation, bool for_room);
  void finish_leaving(std::size_t index);

  void dial_more(client::TimePoint now);
  void send_inputs(client::TimePoint now);
  void churn(client::TimePoint now);
  void ping_rooms(client::TimePoint now);
  void expire(client::TimePoint now);
  /// Real clients do not act in unison, so the bots take turns, at `rate` a second. Returns how
  /// many should have been taken, and skips those that are over a round late.
  std::uint64_t turns_due(std::uint64_t& taken, double rate, client::TimePoint now) const;
  [[nodiscard]] client::TimePoint after(double seconds) const;

  const CrowdPlan& plan_;
  client::Options options_;
  Tally& tally_;
  Dialler tcp_;
  Dialler http_;
  std::optional<client::Trust> trust_;  // Under TLS.
  std::vector<Place> places_;
  int epoll_;
  std::vector<char> buffer_;
  pb::ClientMessage input_;
  std::minstd_rand random_{std::random_device()()};

  client::TimePoint start_ = client::Clock::now();
  std::size_t dialled_ = 0;
  std::uint64_t inputs_ = 0;
  std::uint64_t churned_ = 0;
  std::uint64_t expired_ = 0;
  client::TimePoint round_start_ = start_;
  client::TimePoint next_ping_ = start_;
};

}  // namespace tickwire::cli
