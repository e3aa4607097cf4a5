#include "net/tls/handshaker.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <utility>

#include "net/game/socket.hpp"
#include "net/log_throttle.hpp"
#include "net/os/poller.hpp"
#include "net/os/priority.hpp"
#include "net/tls/certificate.hpp"

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Beyond this the oldest gives way, so that idle strangers keep nobody out.
constexpr std::size_t kMaxHandshakes = 2048;
constexpr auto kRenewalInterval = 1s;
// How late a deadline or the order to stop may be noticed.
constexpr auto kPatience = 100ms;
constexpr std::size_t kReadyAtOnce = 64;

struct Handshake : Arrival {
  std::uint64_t number;
  Handshaker::OnDone on_done;
  Clock::time_point start = Clock::now();
  bool awaits_room = false;
};

/// Leaves the bytes in the socket, for whoever takes that over. None if the link has failed.
std::optional<std::string_view> peek(const Arrival& arrival, std::span<char> space) {
  const ssize_t count =
      recv(arrival.socket.get(), space.data(), space.size(), MSG_PEEK | MSG_DONTWAIT);
  if (link_has_ended(count)) return std::nullopt;
  return std::string_view(space.data(), std::max<ssize_t>(count, 0));
}

bool is_plain(std::string_view start) {
  return !start.empty() && start != "\x16" && !starts_like_tls(start);
}

/// Writes as much of the output as the socket takes, and returns false if the link has failed.
bool write(Handshake& handshake) {
  std::string& output = handshake.tls->output();
  if (output.empty()) return true;
  const ssize_t count =
      send(handshake.socket.get(), output.data(), output.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count < 0) return !link_has_ended(count);
  output.erase(0, count);
  output.shrink_to_fit();
  return true;
}

}  // namespace

class Handshaker::State {
 public:
  explicit State(const TlsSetup& setup)
      : certificate_(setup.certificate_file, setup.key_file),
        handshake_time_(setup.handshake_time),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void greet(Arrival arrival, OnDone on_done) {
    const std::lock_guard lock(mutex_);
    const auto added =
        arrivals_.emplace(count_, Handshake{std::move(arrival), count_, std::move(on_done)});
    ++count_;
    Handshake& handshake = added.first->second;
    if (!poller_.add(handshake.socket.get(), EPOLLIN, &handshake)) arrivals_.erase(added.first);
  }

 private:
  void run(const std::stop_token& stop) {
    yield_to_the_game("handshakes");
    for (auto renewal = Clock::now() + kRenewalInterval; !stop.stop_requested();) {
      const auto events = poller_.ready(kReadyAtOnce, kPatience);
      take_arrivals();
      for (const epoll_event& event : events) {
        Handshake& handshake = *static_cast<Handshake*>(event.data.ptr);
        if (!proceed(handshake)) handshakes_.erase(std::uint64_t{handshake.number});
      }
      drop_oldest();
      if (Clock::now() < renewal) continue;
      certificate_.renew();
      renewal = Clock::now() + kRenewalInterval;
    }
  }

  void take_arrivals() {
    const std::lock_guard lock(mutex_);
    handshakes_.merge(arrivals_);
  }

  /// Returns whether it goes on.
  bool proceed(Handshake& handshake) try {
    const int socket = handshake.socket.get();
    const std::optional<std::string_view> waiting = peek(handshake, buffer_);
    if (!waiting) return false;
    std::string_view bytes = *waiting;
    if (!handshake.tls) {
      if (bytes.empty()) return true;
      if (is_plain(bytes)) return hand_over(handshake);
      handshake.tls = std::make_unique<Tls>(certificate_.context());
    }
    if (!bytes.empty()) {
      handshake.tls->shake_hands(bytes);
      recv(socket, buffer_.data(), waiting->size() - bytes.size(), MSG_DONTWAIT);
    }
    if (!write(handshake)) return false;
    if (handshake.tls->established()) return hand_over(handshake);
    const bool awaits_room = !handshake.tls->output().empty();
    if (std::exchange(handshake.awaits_room, awaits_room) != awaits_room) {
      poller_.change(socket, awaits_room ? EPOLLOUT : EPOLLIN, &handshake);
    }
    return true;
  } catch (const TlsError& error) {
    write(handshake);
    log_.warn("dropped " + handshake.address + ": " + error.what());
    return false;
  }

  bool hand_over(Handshake& handshake) {
    poller_.remove(handshake.socket.get());
    handshake.on_done(std::move(static_cast<Arrival&>(handshake)));
    return false;
  }

  void drop_oldest() {
    for (; !handshakes_.empty(); handshakes_.erase(handshakes_.begin())) {
      const Handshake& oldest = handshakes_.begin()->second;
      const bool is_late = Clock::now() - oldest.start >= handshake_time_;
      if (!is_late && handshakes_.size() <= kMaxHandshakes) return;
      log_.warn("dropped " + oldest.address +
                (is_late ? ": its TLS handshake took too long" : ": too many TLS handshakes"));
    }
  }

  Certificate certificate_;
  std::chrono::milliseconds handshake_time_;
  Poller poller_;
  std::map<std::uint64_t, Handshake> handshakes_;  // By number, and so by age.
  std::array<char, 16 << 10> buffer_{};
  LogThrottle log_;

  std::mutex mutex_;  // Guards the next two.
  std::map<std::uint64_t, Handshake> arrivals_;
  std::uint64_t count_ = 0;
  std::jthread thread_;
};

Handshaker::Handshaker(const TlsSetup& setup) : state_(std::make_unique<State>(setup)) {}

Handshaker::~Handshaker() = default;

void Handshaker::greet(Arrival arrival, OnDone on_done) {
  // A health check must not wait behind a flood of handshakes.
  std::array<char, 2> start{};
  if (is_plain(peek(arrival, start).value_or(""))) return on_done(std::move(arrival));
  state_->greet(std::move(arrival), std::move(on_done));
}

}  // namespace tickwire
