#include "net/server.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <random>
#include <utility>

#include <spdlog/spdlog.h>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include "clock/simulation_thread.hpp"
#include "net/http.hpp"
#include "net/listener.hpp"
#include "stream/handshake.hpp"

namespace tickwire {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

// A few clients are answered at once. A crowd's packets are left to gather between sweeps, since
// waking up costs more than reading one.
constexpr std::size_t kCrowd = 32;
constexpr Clock::duration kRestPerClient = 4us;
constexpr Clock::duration kMaxRest = 4ms;
// The last sweep before a tick starts this long before it.
constexpr Clock::duration kSweepLead = 1ms;
// How long clients get to read why the server is stopping.
constexpr Clock::duration kFarewell = 1s;

std::uint64_t new_epoch() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

}  // namespace

struct Server::State {
  State(const std::string& bind, std::uint16_t game_port, std::uint16_t http_port)
      : game(io, bind, game_port, "--port"), http(io, bind, http_port, "--http-port") {}

  asio::io_context io{1};
  asio::signal_set signals{io, SIGTERM, SIGINT};
  Listener game;
  Listener http;
  Loop* loop = nullptr;  // While it runs.
};

/// Decides when the clients are read, written and checked.
class Server::Loop {
 public:
  Loop(State& state, const Service& service)
      : state_(state),
        service_(service),
        stream_(*service.first, service.tick_rate),
        host_{.stream = stream_,
              .epoch = new_epoch(),
              .admin_token = service.admin_token,
              .trouble = service.trouble},
        simulation_(service.source, service.tick_rate),
        clients_(host_, simulation_, service.max_clients),
        http_(service.web, state.http.endpoint().address().is_loopback(), service.http,
              std::bind_front(&Loop::upgrade, this)),
        bell_(state.io, checked(dup(clients_.poller().bell()), "dup")),
        rest_(state.io),
        expiry_(state.io) {}

  void run() {
    listen();
    await_packets();
    await_expiry();
    thread_ = start_simulation_thread(
        simulation_, [this] { request_publish(); },
        [this](const std::exception_ptr& failure) {
          asio::post(state_.io, [this, failure] { stop(failure); });
        });
    state_.io.run();
    if (failure_) std::rethrow_exception(failure_);
  }

  void stop(std::exception_ptr failure = nullptr) {
    if (farewell_ends_) return;
    failure_ = std::move(failure);
    state_.game.stop();
    thread_ = {};  // Waits for the tick under way, whose replies are still owed.
    publish();
    clients_.close_all(make_close(pb::Close::SHUTTING_DOWN, failure_
                                                                ? "the server failed: see its log"
                                                                : "the server is shutting down"));
    farewell_ends_ = Clock::now() + kFarewell;
    finish_stopping();
  }

  [[nodiscard]] ServerStatus status() const {
    return {.tick = stream_.tick(),
            .bodies = stream_.body_count(),
            .clients = clients_.size(),
            .stopping = farewell_ends_.has_value(),
            .traffic = clients_.traffic(),
            .counts = host_.counts};
  }

 private:
  void listen() {
    state_.signals.async_wait([this](const error_code&, int signal) {
      spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
      stop();
    });
    state_.game.start([this](Listener::Tcp::socket socket, const auto& peer) {
      clients_.add(Channel(Descriptor(socket.release()), nullptr), to_string(peer));
    });
    state_.http.start([this](Listener::Tcp::socket socket, const auto& peer) {
      http_.serve(std::move(socket), to_string(peer));
    });
    spdlog::info("listening on {} (game) and http://{}", to_string(state_.game.endpoint()),
                 to_string(state_.http.endpoint()));
  }

  void upgrade(Descriptor socket, std::string address, std::string_view request) {
    if (farewell_ends_) return;
    clients_.add(Channel(std::move(socket), std::make_unique<WebSocket>(request)),
                 std::move(address));
  }

  // From the simulation thread. With a call queued for every tick, an overloaded loop would pile
  // them up and come round to its sockets ever more rarely.
  void request_publish() {
    if (!publish_requested_.exchange(true)) asio::post(state_.io, [this] { publish(); });
  }

  void publish() {
    publish_requested_ = false;
    for (const TickOutput& output : simulation_.take_outputs()) {
      if (output.snapshot) stream_.publish(*output.snapshot);
      for (const auto& [sender, reply] : output.replies) clients_.reply(sender, reply);
      last_sweep_before_tick_ = output.timing.next_due - kSweepLead;
      service_.on_tick(output.timing);
    }
    clients_.send();
  }

  void await_packets() {
    bell_.async_wait(asio::posix::descriptor_base::wait_read, [this](const error_code&) {
      clients_.sweep();
      finish_stopping();
      rest();
    });
    clients_.poller().arm_bell();
  }

  void rest() {
    if (clients_.size() < kCrowd) return await_packets();
    const auto now = Clock::now();
    auto end = now + std::min(kMaxRest, kRestPerClient * static_cast<int>(clients_.size()));
    if (last_sweep_before_tick_ > now) end = std::min(end, last_sweep_before_tick_);
    rest_.expires_at(end);
    rest_.async_wait([this](const error_code&) { await_packets(); });
  }

  void await_expiry() {
    expiry_.expires_after(Connection::kExpiryInterval);
    expiry_.async_wait([this](const error_code&) {
      clients_.expire();
      finish_stopping();
      await_expiry();
    });
  }

  void finish_stopping() {
    if (!farewell_ends_) return;
    if (clients_.size() == 0 || Clock::now() >= *farewell_ends_) state_.io.stop();
  }

  State& state_;
  const Service& service_;
  Stream stream_;
  Host host_;
  Simulation simulation_;
  Clients clients_;
  HttpService http_;

  asio::posix::stream_descriptor bell_;
  asio::steady_timer rest_;
  asio::steady_timer expiry_;
  Clock::time_point last_sweep_before_tick_;
  std::optional<Clock::time_point> farewell_ends_;
  std::exception_ptr failure_;
  std::atomic<bool> publish_requested_ = false;
  std::jthread thread_;  // Last, so that it ends before anything that it uses.
};

Server::Server(const std::string& bind, std::uint16_t port, std::uint16_t http_port)
    : state_(std::make_unique<State>(bind, port, http_port)) {}

Server::~Server() = default;

std::uint16_t Server::port() const { return state_->game.endpoint().port(); }
std::uint16_t Server::http_port() const { return state_->http.endpoint().port(); }

void Server::run(const Service& service) {
  Loop loop(*state_, service);
  state_->loop = &loop;
  loop.run();
}

void Server::stop() {
  asio::post(state_->io, [this] { state_->loop->stop(); });
}

ServerStatus Server::status() const { return state_->loop->status(); }

}  // namespace tickwire
