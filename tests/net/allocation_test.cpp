// A program of its own, since it replaces the allocator.
#include <cstdlib>
#include <list>
#include <new>

#include <gtest/gtest.h>

#include "common/os/file_limit.hpp"
#include "tests/net/running_server.hpp"
#include "tests/net/websocket_client.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

namespace tickwire::test {
namespace {

/// How often the event loop allocates for one more player that sends input and gets a tick.
template <class Client>
double allocations_a_player_a_tick(const std::function<Client(RunningServer&)>& connect,
                                   const std::function<std::string(std::string)>& wrap) {
  constexpr int kPlayers = 400;
  constexpr int kTicks = 20;
  raise_file_limit();
  std::atomic<std::size_t> so_far = 0;
  RunningServer running(3, kPlayers, [&](Service& service) {
    service.rooms.tick_rate = 30;
    service.rooms.on_tick = [&](auto&&...) { so_far = allocations; };
  });
  std::list<Client> crowd;
  for (int i = 0; i < kPlayers; ++i) {
    crowd.push_back(connect(running));
    crowd.back().send(wrap(hello(pb::PACKED, pb::PLAYER)));
  }
  const auto play = [&] {
    for (int tick = 0; tick < kTicks; ++tick) {
      for (Client& client : crowd) client.send(wrap(input()));
      ++running.world.allowed;
      for (Client& client : crowd) running.catch_up(client);
    }
    return so_far.load();
  };
  const std::size_t warm = play();
  return static_cast<double>(play() - warm) / kPlayers / kTicks;
}

// What is left is the room's share: a few dozen for each tick, whatever the crowd.
constexpr double kWellUnderOne = 0.5;

TEST(EventLoop, AllocatesNothingForAPlayerOnTcp) {
  EXPECT_LT(allocations_a_player_a_tick<SocketClient>(
                [](RunningServer& running) { return SocketClient(running.port); },
                [](std::string bytes) { return bytes; }),
            kWellUnderOne);
}

TEST(EventLoop, AllocatesNothingForAPlayerOnWebSocket) {
  EXPECT_LT(allocations_a_player_a_tick<WebSocketClient>(
                [](RunningServer& running) { return WebSocketClient(running.server.http_port()); },
                [](const std::string& bytes) { return websocket_frame(bytes); }),
            kWellUnderOne);
}

}  // namespace
}  // namespace tickwire::test
