#pragma once

#include <array>
#include <chrono>
#include <limits>
#include <list>

#include "tests/stream/stream_host.hpp"
#include "tests/stream/viewer.hpp"

namespace tickwire::test {

/// Both ends of a connection, with a link between them that can be narrowed or stalled.
struct VirtualClient {
  static constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

  VirtualClient(Host& host, Connection::TimePoint now) : connection(host, now) {}

  /// Carries one tick's worth of bytes.
  void exchange() {
    connection.proceed();
    std::array<std::string_view, Outbox::kMaxChunks> views;
    for (std::size_t room = bytes_a_tick;;) {
      const auto output = connection.output(views);
      if (output.empty() || room == 0) break;
      const std::string_view bytes = output.front().substr(0, room);
      in_flight += bytes;
      room -= bytes.size();
      connection.wrote(bytes.size());
    }
    if (!reads) return;
    viewer.receive(std::exchange(in_flight, {}));
    if (acknowledges && viewer.tick) connection.receive(ack(*viewer.tick));
  }

  void send(std::string_view bytes) {
    connection.receive(bytes);
    exchange();
  }

  Connection connection;
  Viewer viewer;
  std::size_t bytes_a_tick = kUnlimited;  // Zero is a full socket.
  bool reads = true;                      // If not, bytes gather as in a large kernel buffer.
  bool acknowledges = false;
  std::string in_flight;
};

/// A fake world streamed at 60 Hz in virtual time.
struct VirtualServer {
  explicit VirtualServer(int bodies = 3) : world(bodies) {}

  VirtualClient& connect() { return clients.emplace_back(host, now); }

  VirtualClient& join(pb::Encoding encoding = pb::PLAIN, pb::Role role = pb::SPECTATOR) {
    VirtualClient& client = connect();
    client.send(hello(encoding, role, role == pb::ADMIN ? kToken : ""));
    return client;
  }

  void run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      stream.publish(*world.step());
      if (world.tick() % 6 == 0) {
        now += Connection::kExpiryInterval;
        for (VirtualClient& client : clients) client.connection.expire(now);
      }
      for (VirtualClient& client : clients) client.exchange();
    }
  }

  FakeWorld world;
  Stream stream{*world.first(), kSecond};
  StreamHost host{stream, 42, kToken};
  Connection::TimePoint now;
  std::list<VirtualClient> clients;
};

}  // namespace tickwire::test
