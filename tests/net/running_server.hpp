#pragma once

#include <atomic>
#include <future>

#include "net/server.hpp"
#include "tests/net/one_room.hpp"
#include "tests/net/socket_client.hpp"

namespace tickwire::test {

/// It steps only as far as the test allows, and in between the test may read and change it.
struct GatedWorld : FakeWorld {
  using FakeWorld::FakeWorld;

  std::shared_ptr<const Snapshot> step() override {
    if (fails) throw std::runtime_error("the world broke");
    return tick() < allowed ? FakeWorld::step() : nullptr;
  }

  std::atomic<Tick> allowed = 0;
  std::atomic<bool> fails = false;
};

struct RunningServer {
  explicit RunningServer(
      int bodies = 3, std::size_t max_clients = 1000,
      const std::function<void(Service&)>& adjust = [](Service&) {})
      : world(bodies) {
    Service service{.rooms = one_room(world, 200),
                    .max_clients = max_clients,
                    .admin_token = kToken,
                    .http = [](std::string_view path) {
                      return HttpResponse{200, std::string(path)};
                    }};
    service.rooms.on_tick = [this](auto&&...) { clients = server.status().clients; };
    adjust(service);
    result = std::async(std::launch::async, [this, service] { server.run(service); });
  }
  ~RunningServer() { server.stop(); }

  SocketClient join(pb::Encoding encoding = pb::PLAIN, pb::Role role = pb::SPECTATOR) {
    SocketClient client(port, hello(encoding, role, kToken));
    client.read_until([&] { return client.tick.has_value(); });
    return client;
  }

  /// Allows one more tick, and waits for the client to get it.
  void step(SocketClient& client) {
    ++world.allowed;
    catch_up(client);
  }

  void catch_up(SocketClient& client) {
    client.read_until([&] { return client.tick == world.allowed.load(); });
  }

  GatedWorld world;
  Server server{"127.0.0.1", 0, 0};
  std::uint16_t port = server.port();
  std::atomic<std::size_t> clients = 0;
  std::future<void> result;
};

}  // namespace tickwire::test
