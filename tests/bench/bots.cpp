// The clients of rooms.py, on loopback. Players walk in circles, each at its own phase of the tick,
// and time how long an input takes to show in their header.
// Usage: bots PORT tcp|ws players|spectators ROOMS CLIENTS_A_ROOM WARM_UP_SECONDS SECONDS

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>
#include <vector>

#include <fmt/format.h>

#include "net/poller.hpp"
#include "proto/framing.hpp"
#include "proto/wire.pb.h"

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kTick = std::chrono::nanoseconds(1s) / 60;

/// A blocking socket. On a WebSocket it sends and expects only messages under 64 KiB.
class Link {
 public:
  Link(std::uint16_t port, bool websocket)
      : socket_(checked(socket(AF_INET, SOCK_STREAM, 0), "socket")), websocket_(websocket) {
    const int on = 1;
    setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const sockaddr_in peer{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    checked(connect(socket_.get(), reinterpret_cast<const sockaddr*>(&peer), sizeof peer),
            "connect");
    if (!websocket) return;
    write(
        "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    read();
  }

  void send(const pb::ClientMessage& message) {
    std::string bytes = framed(message);
    if (websocket_) bytes.insert(0, {'\x82', static_cast<char>(0x80 | bytes.size()), 0, 0, 0, 0});
    write(bytes);
  }

  std::string receive() {
    if (!websocket_) return std::string(read());
    unread_ += read();
    const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(unread_[i]); };
    std::string payload;
    while (unread_.size() >= 4) {
      const std::size_t start = byte(1) < 126 ? 2 : 4;
      const std::size_t size = start == 2 ? byte(1) : byte(2) << 8 | byte(3);
      if (unread_.size() < start + size) break;
      payload.append(unread_, start, size);
      unread_.erase(0, start + size);
    }
    return payload;
  }

  [[nodiscard]] int descriptor() const { return socket_.get(); }

 private:
  void write(std::string_view bytes) {
    checked(static_cast<int>(::send(socket_.get(), bytes.data(), bytes.size(), 0)), "send");
  }

  std::string_view read() {
    static std::array<char, 64 << 10> buffer;
    const ssize_t count = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (count <= 0) throw std::runtime_error("the server hung up");
    return {buffer.data(), static_cast<std::size_t>(count)};
  }

  Descriptor socket_;
  bool websocket_;
  std::string unread_;
};

struct Bot {
  void send_input() {
    static pb::ClientMessage message;
    pb::Input& input = *message.mutable_input();
    input.set_sequence(++sequence);
    input.mutable_move()->Resize(2, -0.7F);
    input.mutable_look()->Resize(1, 0);
    input.set_look(0, static_cast<float>((sequence + 50 * player) % 251) / 40);
    unanswered.emplace_back(sequence, Clock::now());
    link.send(message);
  }

  void read(std::vector<Clock::duration>& latencies) {
    static pb::ServerMessage message;
    const std::string received = link.receive();
    for (std::string_view bytes = received; const auto next = reader.next(bytes);) {
      message.ParseFromArray(next->data(), static_cast<int>(next->size()));
      if (message.has_close()) throw std::runtime_error(message.close().reason());
      if (message.has_welcome()) player = message.welcome().player();
      if (message.has_frame()) ++frames;
      while (!unanswered.empty() && unanswered.front().first <= message.header().last_input()) {
        latencies.push_back(Clock::now() - unanswered.front().second);
        unanswered.pop_front();
      }
    }
  }

  Link link;
  MessageReader reader{kMaxServerMessage};
  std::uint32_t player = 0;
  std::uint32_t sequence = 0;
  std::deque<std::pair<std::uint32_t, Clock::time_point>> unanswered;
  int frames = 0;
};

class Bots {
 public:
  void add(Link link, const pb::ClientMessage& hello) {
    Bot& bot = bots_.emplace_back(Bot{std::move(link)});
    bot.link.send(hello);
    if (!poller_.add(bot.link.descriptor(), EPOLLIN, &bot)) throw std::runtime_error("epoll");
  }

  /// Forgets what was counted before.
  void run_for(std::chrono::seconds time) {
    latencies_.clear();
    for (Bot& bot : bots_) bot.frames = 0;
    if (turn_ == 0) start_ = Clock::now();
    for (const auto end = Clock::now() + time; Clock::now() < end;) {
      for (; start_ + turn_ * kTick / std::ssize(bots_) <= Clock::now(); ++turn_) {
        Bot& bot = bots_[turn_ % bots_.size()];
        if (bot.player != 0) bot.send_input();
      }
      for (const epoll_event& event : poller_.ready(bots_.size())) {
        static_cast<Bot*>(event.data.ptr)->read(latencies_);
      }
      std::this_thread::sleep_for(250us);
    }
  }

  void report(int seconds) {
    std::ranges::sort(latencies_);
    const auto ticks_at = [&](std::size_t percent) {
      return latencies_.empty() ? 0 : 1.0 * latencies_[latencies_.size() * percent / 100] / kTick;
    };
    fmt::print(R"({{"minSnapshotsPerSecond":{:.1f},"inputTicks":{{"p50":{:.2f},"p99":{:.2f}}}}})"
               "\n",
               1.0 * std::ranges::min_element(bots_, {}, &Bot::frames)->frames / seconds,
               ticks_at(50), ticks_at(99));
  }

 private:
  Poller poller_;
  std::deque<Bot> bots_;
  Clock::time_point start_;
  std::int64_t turn_ = 0;
  std::vector<Clock::duration> latencies_;
};

void run(const std::vector<std::string>& words) {
  pb::ClientMessage hello;
  hello.mutable_hello()->set_version(kProtocolVersion);
  hello.mutable_hello()->set_encoding(pb::PACKED);
  hello.mutable_hello()->set_role(words.at(2) == "players" ? pb::PLAYER : pb::SPECTATOR);
  Bots bots;
  for (int room = 0; room < std::stoi(words.at(3)); ++room) {
    hello.mutable_hello()->set_room(room == 0 ? "" : std::to_string(room));
    for (int i = 0; i < std::stoi(words.at(4)); ++i) {
      bots.add(Link(std::stoi(words[0]), words[1] == "ws"), hello);
    }
  }
  const int seconds = std::stoi(words.at(6));
  bots.run_for(std::chrono::seconds(std::stoi(words[5])));
  bots.run_for(std::chrono::seconds(seconds));
  bots.report(seconds);
}

}  // namespace
}  // namespace tickwire

int main(int argc, char** argv) {
  try {
    tickwire::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "bots: {}\n", error.what());
    return 1;
  }
}
