#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "tests/stream/stream_host.hpp"
#include "tickwire/assembler.hpp"
#include "tickwire/inbox.hpp"
#include "tickwire/replica.hpp"

namespace tickwire::test {

inline client::Clock::duration ticks(double count) {
  return std::chrono::round<client::Clock::duration>(client::Seconds(count / 60));
}

inline BodyState at(std::uint32_t id, Vec3 position, Quat rotation = kNoRotation) {
  return {.id = BodyId{id}, .position = position, .rotation = rotation};
}

inline std::shared_ptr<pb::Body> definition(std::uint32_t id, const std::string& name) {
  auto body = std::make_shared<pb::Body>();
  body->set_id(id);
  body->set_name(name);
  return body;
}

/// The server's stream and connection joined to the client's parts, in virtual time. The world
/// starts with the bodies "a" and "b", ids 1 and 2, at the origin.
class SimulatedLink {
 public:
  explicit SimulatedLink(pb::Encoding encoding) : session_({.encoding = encoding}, now) {
    exchange();
  }

  /// One tick later, the server publishes this.
  void tick(Snapshot snapshot) {
    now += ticks(1);
    snapshot.tick = stream_.tick() + 1;
    for (pb::Event& event : snapshot.events) event.set_tick(snapshot.tick);
    stream_.publish(snapshot);
    exchange();
  }

  /// Draws a frame this long after the latest tick, and no earlier than the frame before.
  const client::Replica& draw(double ticks_later) {
    for (client::Update& update : std::exchange(inbox.updates, {}))
      world_.receive(std::move(update));
    world_.advance(now + ticks(ticks_later));
    return world_;
  }

  Pose pose(std::uint32_t id, double ticks_later) {
    return draw(ticks_later).bodies().at(BodyId{id}).pose;
  }

  client::TimePoint now{std::chrono::hours(1)};
  bool stalled = false;
  std::size_t read_size = std::string::npos;
  std::size_t bytes_received = 0;
  client::Inbox inbox;

 private:
  void exchange() {
    if (stalled) {
      if (in_transit_.size() < 1000) take_output();
      return;
    }
    session_.expire(now);
    connection_.receive(std::exchange(session_.outgoing(), {}));
    connection_.expire(now);
    while (take_output()) {
    }
    const std::string all = std::exchange(in_transit_, {});
    bytes_received += all.size();
    for (std::string_view rest = all; !rest.empty();) {
      std::string_view bytes = rest.substr(0, read_size);
      rest.remove_prefix(bytes.size());
      while (pb::ServerMessage* message = session_.next(bytes, now)) {
        if (auto update = assembler_.add(*message, now)) inbox.add(std::move(*update));
      }
    }
  }

  bool take_output() {
    std::array<std::string_view, 16> views;
    const std::size_t before = in_transit_.size();
    for (const std::string_view view : connection_.output(views)) in_transit_ += view;
    if (in_transit_.size() == before) return false;
    connection_.wrote(in_transit_.size() - before);
    return true;
  }

  Stream stream_{{.defined = {definition(1, "a"), definition(2, "b")},
                  .states = {at(1, Vec3(0)), at(2, Vec3(0))}},
                 60};
  StreamHost host_{stream_, 1};
  Connection connection_{host_, now};
  std::string in_transit_;
  client::Session session_;
  client::Assembler assembler_;
  client::Replica world_;
};

}  // namespace tickwire::test
