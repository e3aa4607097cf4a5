#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "proto/json/json.hpp"
#include "proto/wire/vectors.hpp"
#include "room/room.hpp"

namespace tickwire::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <class Message>
Message parse(std::string_view json) {
  Message message;
  read_json(json, message);
  return message;
}

/// Pieces of JSON that most scenes need.
inline const std::string kBall = R"("shape":{"sphere":{"radius":0.5}})";
inline const std::string kCube = R"("shape":{"box":{"size":[1,1,1]}})";
inline const std::string kTriangle =
    R"("shape":{"mesh":{"vertices":[-5,0,-5,0,0,5,5,0,-5],"indices":[0,1,2]}})";
inline const std::string kFloor =
    R"({"name":"floor","motion":"static","shape":{"box":{"size":[99,1,99]}},"position":[0,-0.5,0]})";

inline std::string on_earth(const std::string& bodies, const std::string& rest = "") {
  return R"({"bodies":[)" + bodies + "]" + rest + "}";
}

inline std::string in_space(const std::string& bodies, const std::string& rest = "") {
  return on_earth(bodies, R"(,"gravity":[0,0,0])" + rest);
}

/// A floor, and a character for each player.
inline std::string arena(const std::string& bodies = "", const std::string& rest = "") {
  return on_earth(kFloor + bodies, R"(,"avatar":"hero","prefabs":{"hero":{"character":{}}},
    "spawnPoints":[{"position":[0,0.9,0]},{"position":[10,0.9,0]}])" +
                                       rest);
}

inline std::string batch(const std::vector<std::string>& commands) {
  std::string list;
  for (const std::string& command : commands) list += (list.empty() ? "" : ",") + command;
  return R"({"batch":{"commands":[)" + list + "]}}";
}

inline std::vector<std::string> as_json(const std::vector<pb::Event>& events) {
  std::vector<std::string> lines;
  for (pb::Event event : events) {
    event.clear_tick();
    lines.push_back(to_json(event));
  }
  return lines;
}

MATCHER_P2(IsNear, wanted, tolerance, "") {
  *result_listener << "it is " << arg.x << ", " << arg.y << ", " << arg.z;
  return glm::distance(arg, wanted) <= tolerance;
}

/// A room that is driven by JSON, and that keeps its events.
struct Playing {
  explicit Playing(const std::string& scene, const pb::Checkpoint* checkpoint = nullptr)
      : room(parse<pb::Scene>(scene), 60, checkpoint) {}

  pb::Result send(const std::string& command) { return room.apply(parse<pb::Command>(command)); }
  std::string refusal(const std::string& command) { return send(command).error(); }

  pb::Result must(const std::string& command) {
    pb::Result result = send(command);
    EXPECT_EQ(result.error(), "") << command;
    return result;
  }

  const Snapshot& run(int ticks = 1) {
    while (ticks-- > 0) {
      for (const pb::Event& event : room.step()->events) events.push_back(event);
    }
    return *room.snapshot();
  }

  pb::Player join() { return must(R"({"join":{}})").player(); }
  void feed(std::uint32_t player, const std::string& input) {
    room.feed(PlayerId{player}, PlainInput::from(parse<pb::Input>(input)).value());
  }
  Vec3 avatar_position(std::uint32_t player) {
    pb::Ref avatar;
    avatar.set_id(room.player(PlayerId{player})->avatar());
    return room.find(avatar).value().state.position;
  }

  pb::Body body(const std::string& name) {
    return must(R"({"get":{"name":")" + name + R"("}})").body();
  }
  Vec3 position(const std::string& name) { return to_vec3(body(name).position()); }
  Vec3 velocity(const std::string& name) { return to_vec3(body(name).velocity()); }
  Vec3 spin(const std::string& name) { return to_vec3(body(name).angular_velocity()); }

  Room room;
  std::vector<pb::Event> events;
};

}  // namespace tickwire::test
