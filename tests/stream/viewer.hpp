#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "proto/packed/packed.hpp"
#include "proto/wire.pb.h"
#include "proto/wire/framing.hpp"
#include "proto/wire/game_state.hpp"
#include "tests/stream/fake_world.hpp"

namespace tickwire::test {

inline constexpr const char* kToken = "secret";

/// A client's messages, framed.
std::string hello(pb::Encoding encoding = pb::PLAIN, pb::Role role = pb::SPECTATOR,
                  const std::string& token = "", std::uint32_t version = kProtocolVersion);
/// Any of them, from JSON. A hello gets its version.
std::string say(const std::string& json);
std::string ack(Tick tick);
std::string ping(std::uint64_t id);
std::string input(float move_x = 1);
std::string spawn_request(std::uint32_t id, const std::string& name = "");

/// Reads a server's bytes as docs/protocol.md says to, and fails the test on a broken promise.
class Viewer {
 public:
  void receive(std::string_view bytes);

  /// Whether it is on the world's tick, with the same bodies, names and poses.
  [[nodiscard]] testing::AssertionResult shows(const FakeWorld& world) const;

  std::optional<pb::Welcome> welcome;
  std::optional<Tick> tick;
  Tick spacing = 0;  // Between the last two frames.
  int frames = 0;
  int keyframes = 0;
  std::size_t bytes_received = 0;
  Bodies bodies;
  std::map<BodyId, std::string> names;
  std::uint32_t last_event = 0;
  std::vector<pb::Event> game_events;  // All but `left_world`, which `last_event` counts.
  GameState game;
  pb::Header header;
  pb::RoomList rooms;
  pb::Pong last_pong;
  std::vector<std::uint64_t> pongs;
  std::vector<pb::Reply> replies;
  std::optional<pb::Close> close;

 private:
  void handle(const pb::ServerMessage& message);
  void on_frame(const pb::Frame& frame);
  PackedBlock read_bodies(const pb::Frame& frame);

  MessageReader reader_{kMaxServerMessage};
  PackedDecoder decoder_;
  bool coarse_ = false;
};

}  // namespace tickwire::test
