#include <algorithm>
#include <numbers>

#include <gtest/gtest.h>

#include "proto/wire/vectors.hpp"
#include "tests/client/virtual_network.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using client::Input;

constexpr cli::LinkConditions kJittery{.delay = 50ms, .jitter = 10ms};
constexpr cli::LinkConditions kSteady{.delay = 50ms};
constexpr Input kForward{.move = {0, -1}};

const std::string kFloor =
    R"({"motion": "static", "shape": {"box": {"size": [900, 1, 900]}}, "position": [0, -0.5, 0]})";
// Of 20 degrees.
const std::string kSlope = R"({"motion": "static", "shape": {"box": {"size": [900, 1, 900]}},
    "position": [0, -0.6, 0], "rotation": [0.17365, 0, 0, 0.98481]})";
const std::string kYard = kFloor + R"(,
    {"motion": "static", "shape": {"box": {"size": [0.2, 6, 12]}}, "position": [-3, 3, 0]},
    {"motion": "static", "shape": {"box": {"size": [0.2, 6, 12]}}, "position": [3, 3, 0]},
    {"motion": "static", "shape": {"box": {"size": [12, 6, 0.2]}}, "position": [0, 3, -4]},
    {"motion": "static", "shape": {"box": {"size": [12, 6, 0.2]}}, "position": [0, 3, 4],
     "rotation": [0, 0.13053, 0, 0.99144]})";

/// Triangles of 2 m, in slopes of up to 17 degrees.
std::string hills() {
  constexpr int kSide = 81;
  std::string vertices;
  std::string indices;
  for (int i = 0; i < kSide * kSide; ++i) {
    const int x = i % kSide * 2 - (kSide - 1);
    const int z = i / kSide * 2 - (kSide - 1);
    const double y = std::sin(x * 0.22) + std::sin(z * 0.2) - 0.2;
    vertices += std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z) + ",";
    if (x == kSide - 1 || z == kSide - 1) continue;
    for (const int corner : {0, kSide, 1, 1, kSide, kSide + 1}) {
      indices += std::to_string(i + corner) + ",";
    }
  }
  vertices.pop_back();
  indices.pop_back();
  return R"({"motion": "static", "shape": {"mesh": {"vertices": [)" + vertices +
         R"(], "indices": [)" + indices + "]}}}";
}

std::string scene_of(const std::string& bodies) {
  return R"({"avatar": "walker", "prefabs": {"walker": {"character": {}, "position": [0, 1, 0]}},
             "bodies": [)" +
         bodies + "]}";
}

/// A player who has stood for long enough that the server knows its link.
struct Playing {
  Playing(const std::string& bodies, const cli::LinkConditions& link, double frame_rate = 60,
          client::Interpolation interpolation = client::Interpolation::kLatest)
      : network(scene_of(bodies), link),
        client({.role = pb::PLAYER, .interpolation = interpolation}, network),
        fps(frame_rate) {
    hold({}, 3s);
  }

  void hold(
      const Input& input, Seconds time, const std::function<void()>& after_frame = [] {}) {
    network.run(time, fps, [&] {
      client.set_input(input);
      client.update();
      after_frame();
    });
  }

  Vec3 drawn() const { return client.avatar()->pose.position; }
  Vec3 truth() { return network.position_of(client.avatar()->id); }
  std::string avatar() const { return std::to_string(static_cast<int>(client.avatar()->id)); }

  VirtualNetwork network;
  Client client;
  double fps;
};

/// The correction that 99% stay under, over a minute of walking, turning, stopping and jumping.
float wander(Playing& playing) {
  std::mt19937 random(7);
  std::uniform_real_distribution<float> any(0, 1);
  std::vector<float> corrections;
  std::uint64_t snapshots = 0;
  for (const TimePoint end = playing.network.now() + 60s; playing.network.now() < end;) {
    const Input input{.move = {0, any(random) < 0.85 ? -1 : 0},
                      .look = {any(random) * 2 * std::numbers::pi, 0},
                      .buttons = any(random) < 0.15 ? Input::kJump : 0};
    playing.hold(input, Seconds(0.1 + any(random)), [&] {
      if (std::exchange(snapshots, playing.client.status().snapshots_received) == snapshots) return;
      corrections.push_back(playing.client.prediction().value().correction);
    });
  }
  std::ranges::sort(corrections);
  return corrections[corrections.size() * 99 / 100];
}

class AtFrameRate : public testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(Prediction, AtFrameRate, testing::Values(30, 60, 144));

TEST_P(AtFrameRate, MovesOnTheFrameOfTheKeyPress) {
  Playing playing(kFloor, kJittery, GetParam());
  for (int press = 0; press < 20; ++press) {
    playing.hold({}, 1500ms);
    const Vec3 drawn = playing.drawn();
    const Vec3 truth = playing.truth();
    playing.hold(kForward, 1ms);
    EXPECT_LT(playing.drawn().z, drawn.z - 1e-5);
    EXPECT_EQ(playing.truth(), truth);
    EXPECT_EQ(std::ranges::count(playing.client.world().moved(), playing.client.avatar()), 1);
  }
}

TEST_P(AtFrameRate, WalksEvenlyAndEndsWhereTheServerHasIt) {
  Playing playing(kFloor, kSteady, GetParam());
  playing.hold(kForward, 500ms);
  Vec3 last = playing.drawn();
  TimePoint then = playing.client.time();
  int frames = 0;
  int uneven = 0;
  playing.hold(kForward, 9500ms, [&] {
    const double speed = (std::exchange(last, playing.drawn()).z - last.z) /
                         Seconds(playing.client.time() - then).count();
    then = playing.client.time();
    ++frames;
    uneven += std::abs(speed - 5) > 0.05;
    EXPECT_NEAR(speed, 5, 1);
  });
  EXPECT_LT(uneven * 10, frames);
  playing.hold({}, 1s);
  EXPECT_NEAR(playing.truth().z, -50, 0.4);
  EXPECT_LT(glm::distance(playing.drawn(), playing.truth()), 1e-3);
}

TEST_P(AtFrameRate, CorrectionsAreUnderTwoCentimetres) {
  const std::map<std::string, std::string> grounds{
      {"open", kFloor}, {"slope", kSlope}, {"walls", kYard}};
  for (const auto& [name, bodies] : grounds) {
    for (const auto jitter : {0ms, 10ms, 20ms}) {
      Playing playing(bodies, {.delay = 50ms, .jitter = jitter}, GetParam());
      EXPECT_LT(wander(playing), 0.02) << name << " with a jitter of " << jitter.count();
    }
  }
}

TEST_P(AtFrameRate, CorrectionsOnRollingHillsAreUnderTwoCentimetres) {
  Playing playing(hills(), kJittery, GetParam());
  EXPECT_LT(wander(playing), 0.02);
}

TEST(Prediction, APressShorterThanATickIsNotLost) {
  Playing playing(kFloor, kJittery, 1000);
  for (int phase = 0; phase < 10; ++phase) {
    const float floor = playing.truth().y;
    playing.hold({.buttons = Input::kJump}, 0.5ms);
    playing.hold({}, 500ms);
    EXPECT_GT(playing.truth().y, floor + 1);
    playing.hold({}, 1003ms);
  }
}

TEST(Prediction, GlidesOverAKnockAndJumpsWithATeleport) {
  Playing playing(kFloor, kSteady, 144);
  playing.network.command(R"({"setVelocity": {"velocity": [8, 0, 0], "id": )" + playing.avatar() +
                          "}}");
  Vec3 last = playing.drawn();
  playing.hold({}, 1500ms,
               [&] { EXPECT_LT(glm::distance(std::exchange(last, playing.drawn()), last), 0.08); });
  EXPECT_GT(last.x, 0.4);
  EXPECT_LT(glm::distance(last, playing.truth()), 1e-3);

  playing.network.command(R"({"teleport": {"position": [0, 0.91, 0], "id": )" + playing.avatar() +
                          "}}");
  playing.hold({}, 500ms, [&] {
    EXPECT_TRUE(std::abs(playing.drawn().x - last.x) < 1e-3 || playing.drawn().x == 0);
  });
  EXPECT_EQ(playing.drawn().x, 0);
}

TEST(Prediction, StaysOnAPlatformAsThatIsDrawn) {
  Playing playing(R"({"name": "lift", "motion": "kinematic", "velocity": [2, 1, 0],
                      "shape": {"box": {"size": [8, 1, 8]}}, "position": [0, -1, 0]})",
                  kSteady);
  const auto lift = [&] { return playing.client.world().find("lift"); };
  const Vec3 truth = playing.truth() - playing.network.position_of(lift()->id);
  playing.hold({}, 2s, [&] {
    EXPECT_LT(glm::distance(playing.drawn() - lift()->pose.position, truth), 0.02);
  });
}

TEST(Prediction, StandsStillWhileTheRoomIsPaused) {
  Playing playing(kFloor, kSteady);
  playing.network.command(R"({"pause": {}})");
  playing.hold({}, 500ms);
  playing.hold(kForward, 1s,
               [&] { EXPECT_LT(glm::distance(playing.drawn(), playing.truth()), 1e-3); });
}

/// Fires a ray along each press's aim, as the rules of a shooter do.
struct Marksman : Rules {
  explicit Marksman(Room& own) : room(own) {}

  void on_input(const pb::Input& input) override {
    if (input.pressed() == 0) return;
    pb::Command command;
    pb::Ray& ray = *command.mutable_ray();
    assign(ray.mutable_from(), kMuzzle);
    assign(ray.mutable_to(), kMuzzle + 900.F * Intent{{0, -1}, input.look(0)}.direction());
    ++shots;
    hits_in_the_present += room.apply(command).has_hit();
    ray.set_seen_by(input.player());
    hits += room.apply(command).has_hit();
  }

  static constexpr Vec3 kMuzzle{0, 5, 0};
  Room& room;
  int shots = 0;
  int hits = 0;
  int hits_in_the_present = 0;
};

TEST_P(AtFrameRate, AShotAtWhereATargetWasDrawnHitsIt) {
  // It is a quarter as wide as its travel in a tick, so a whole tick would not do.
  const std::string target = R"(, {"name": "target", "motion": "kinematic", "velocity": [5, 0, 0],
      "shape": {"sphere": {"radius": 0.01}}, "position": [-25, 5, -20]})";
  for (const auto mode : {client::Interpolation::kLatest, client::Interpolation::kBuffered}) {
    VirtualNetwork network(scene_of(kFloor + target), {.delay = 100ms, .jitter = 20ms});
    auto rules = std::make_unique<Marksman>(network.room());
    const Marksman& marksman = *rules;
    network.room().set_rules(std::move(rules));
    Client client({.role = pb::PLAYER, .interpolation = mode}, network);
    client.set_input({});
    network.run(1s, client);

    for (int shot = 0; shot < 40; ++shot) {
      const Vec3 aim = client.world().find("target")->pose.position - Marksman::kMuzzle;
      client.set_input({.look = {std::atan2(-aim.x, -aim.z), 0}, .buttons = 2});
      network.run(200ms, GetParam(), [&] {
        client.update();
        client.set_input({});
      });
    }
    network.run(1s, client);
    EXPECT_EQ(marksman.shots, 40);
    EXPECT_EQ(marksman.hits, 40);
    EXPECT_EQ(marksman.hits_in_the_present, 0);
  }
}

}  // namespace
}  // namespace tickwire::test
