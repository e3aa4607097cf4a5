#include <future>

#include "scene/load.hpp"
#include "tests/room/playing.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

constexpr Tick kTicks = 300;
constexpr int kLooseBodies = 100;

/// The built-in scene, with its joints and paths, and a hundred more bodies of every kind.
pb::Scene busy_scene() {
  pb::Scene scene = load_scene(source_path("examples/scenes/playground.json"));
  const std::array kinds{"ball", "crate", "pill", "drum", "gem"};
  for (int i = 0; i < kLooseBodies; ++i) {
    pb::Body& body = *scene.add_bodies();
    body.set_name(std::to_string(i));
    body.set_prefab(kinds.at(i % kinds.size()));
    assign(body.mutable_position(), Vec3(i % 5 - 2, 8 + i / 25, i / 5 % 5 - 2));
  }
  return scene;
}

/// Fifty in all.
std::optional<pb::Command> kick_before(Tick tick) {
  if (tick % 6 != 0) return std::nullopt;
  pb::Command command;
  command.set_tick(tick);
  command.mutable_impulse()->set_name(std::to_string(tick * 7 % kLooseBodies));
  assign(command.mutable_impulse()->mutable_impulse(), Vec3(1, tick % 5, -1));
  return command;
}

std::vector<std::uint64_t> hashes_of_run(Room* neighbour = nullptr) {
  Room room(busy_scene(), 60);
  std::vector<std::uint64_t> hashes;
  for (Tick tick = 1; tick <= kTicks; ++tick) {
    if (const auto kick = kick_before(tick)) EXPECT_EQ(room.apply(*kick).error(), "");
    if (neighbour != nullptr) neighbour->step();
    room.step();
    hashes.push_back(room.hash());
  }
  return hashes;
}

TEST(Determinism, OtherRoomsMakeNoDifference) {
  const std::vector<std::uint64_t> alone = hashes_of_run();
  EXPECT_EQ(std::set(alone.begin(), alone.end()).size(), kTicks);
  Room neighbour(load_scene(source_path("examples/scenes/playground.json")), 30);
  auto on_another_thread = std::async(std::launch::async, hashes_of_run, nullptr);
  EXPECT_EQ(hashes_of_run(&neighbour), alone);
  EXPECT_EQ(on_another_thread.get(), alone);
}

TEST(Determinism, AnotherProcessGetsTheSameHashAtEveryTick) {
  const TempDir folder;
  std::string kicks;
  for (Tick tick = 1; tick <= kTicks; ++tick) {
    if (const auto kick = kick_before(tick)) kicks += to_json(*kick) + "\n";
  }
  const std::vector<std::string> printed = lines(
      run({program("tickwire-server"), "simulate",
           folder.write("scene.json", to_json(busy_scene())), "--ticks", std::to_string(kTicks),
           "--every", "1", "--commands", folder.write("kicks.jsonl", kicks)})
          .out);
  std::vector<std::uint64_t> hashes;
  for (const std::string& line : printed) {
    const std::string key = R"("hash":")";
    hashes.push_back(std::stoull(line.substr(line.find(key) + key.size()), nullptr, 16));
  }
  EXPECT_EQ(hashes, hashes_of_run());
}

TEST(Determinism, QueriesMakeNoDifference) {
  Room asked(busy_scene(), 60);
  Room quiet(busy_scene(), 60);
  const auto queries = parse<pb::Command>(
      R"({"batch":{"commands":[{"ray":{"from":[0,20,0],"to":[1,0,0]}},{"overlap":{)" + kCube +
      R"(}},{"sweep":{"from":[2,20,0],"to":[2,0,0],)" + kBall + "}}]}}");
  while (asked.tick() < kTicks) {
    ASSERT_EQ(asked.apply(queries).error(), "");
    asked.step();
    quiet.step();
    ASSERT_EQ(asked.hash(), quiet.hash()) << asked.tick();
  }
}

}  // namespace
}  // namespace tickwire::test
