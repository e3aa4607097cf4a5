#include "proto/packed/packed.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <random>
#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace tickwire {
namespace {

constexpr double kMaxMetres = 0.0005;
constexpr double kMaxDegrees = 0.25;

using Bodies = std::map<BodyId, BodyState>;

double degrees_between(Quat a, Quat b) {
  const glm::dquat turn = glm::dquat(a) * glm::conjugate(glm::dquat(b));
  const double sine = glm::length(glm::dvec3(turn.x, turn.y, turn.z));
  return glm::degrees(2 * std::atan2(sine, std::abs(turn.w)));
}

bool matches(const BodyState& seen, const BodyState& truth, int coarseness = 0) {
  const glm::dvec3 error = glm::abs(glm::dvec3(seen.position) - glm::dvec3(truth.position));
  // Half a coarse step from the finest grid, which is half a step from the truth.
  const double slack = coarseness == 0 || truth.asleep ? 1 : 1 + (1 << coarseness);
  return seen.id == truth.id && seen.teleports == truth.teleports && seen.asleep == truth.asleep &&
         std::max({error.x, error.y, error.z}) <= kMaxMetres * slack &&
         degrees_between(seen.rotation, truth.rotation) <= kMaxDegrees * slack;
}

/// A decoder, and the world that it has been told of.
struct Follower {
  void read(std::string_view bytes) {
    const PackedBlock& block = decoder.decode(bytes);
    if (block.keyframe) bodies.clear();
    for (const BodyId id : block.removed) bodies.erase(id);
    for (const BodyState& state : block.states) bodies[state.id] = state;
  }

  PackedDecoder decoder;
  Bodies bodies;
};

/// A random history of spawns, removals, teleports, sleep and motion of every size.
class History {
 public:
  explicit History(std::uint32_t seed) : random_(seed) {}

  std::string encode_next(PackedEncoder& encoder) {
    std::vector<BodyState> states;
    std::vector<BodyId> removed;
    for (auto& [id, body] : bodies) {
      if (chance(0.02)) {
        removed.push_back(id);
      } else if (change(body)) {
        states.push_back(body);
      }
    }
    for (const BodyId id : removed) bodies.erase(id);
    while (chance(0.4)) states.push_back(spawn());
    return encoder.encode(states, removed);
  }

  bool chance(double odds) { return std::bernoulli_distribution(odds)(random_); }

  Bodies bodies;

 private:
  float uniform(float low, float high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  Vec3 vector(float size) { return Vec3{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)} * size; }
  Vec3 any_size(float lowest_power, float highest_power) {
    return vector(std::pow(10.0F, uniform(lowest_power, highest_power)));
  }

  BodyState spawn() {
    last_id_ += chance(0.9) ? 1 : 100'000;
    const BodyId id{last_id_};
    return bodies[id] = {.id = id,
                         .position = any_size(-1, 6),
                         .rotation = Quat(vector(4)),
                         .asleep = chance(0.3)};
  }

  bool change(BodyState& body) {
    if (chance(0.03)) {
      body.position = any_size(-1, 6);
      ++body.teleports;
      return true;
    }
    if (chance(0.05)) {
      body.asleep = !body.asleep;
    } else if (body.asleep || chance(0.02)) {
      return false;
    }
    if (chance(0.2)) body.velocity = any_size(-4, 2);
    if (chance(0.2)) body.angular_velocity = any_size(-4, 1);
    body.position += body.velocity;
    body.rotation = glm::normalize(Quat(body.angular_velocity) * body.rotation);
    if (chance(0.1)) body.rotation = -body.rotation;
    return true;
  }

  std::mt19937 random_;
  std::uint32_t last_id_ = 0;
};

BodyState round_trip(PackedEncoder& encoder, PackedDecoder& decoder, const BodyState& state) {
  return decoder.decode(encoder.encode({&state, 1}, {})).states.at(0);
}

RC_GTEST_PROP(Packed, FollowsAnyHistoryAlsoFromARestart, (std::uint32_t seed)) {
  const int coarseness = *rc::gen::element(0, 0, 0, 1, kMaxCoarseness);
  History history(seed);
  PackedEncoder encoder(coarseness);
  Follower steady;
  Follower lagging;
  bool behind = false;
  for (int tick = 0; tick < 100; ++tick) {
    const std::string block = history.encode_next(encoder);
    steady.read(block);
    RC_ASSERT(steady.bodies.size() == history.bodies.size());
    for (const auto& [id, truth] : history.bodies) {
      RC_ASSERT(matches(steady.bodies.at(id), truth, coarseness));
    }

    const bool was_behind = std::exchange(behind, history.chance(behind ? 0.7 : 0.1));
    if (behind) continue;
    lagging.read(was_behind ? encoder.keyframe() : block);
    RC_ASSERT((lagging.bodies == steady.bodies));
  }
}

TEST(Packed, BuildsUpNoErrorOverALongSpinningFlight) {
  PackedEncoder encoder;
  PackedDecoder decoder;
  for (int tick = 0; tick < 20'000; ++tick) {
    const auto time = static_cast<float>(tick) / 60;
    const BodyState truth{.id = BodyId{1},
                          .position = Vec3{30, 0.01, -3000} * time,
                          .rotation = glm::angleAxis(7 * time, glm::normalize(Vec3{1, 2, 3}))};
    ASSERT_TRUE(matches(round_trip(encoder, decoder, truth), truth)) << tick;
  }
}

TEST(Packed, SeesNoMotionBetweenAQuaternionAndItsNegative) {
  PackedEncoder encoder;
  PackedDecoder decoder;
  BodyState state{.id = BodyId{1}, .rotation = Quat(Vec3{0.3, 2, -1})};
  const BodyState first = round_trip(encoder, decoder, state);
  state.rotation = -state.rotation;
  EXPECT_EQ(round_trip(encoder, decoder, state), first);
}

TEST(Packed, KeepsTheIdentityExactEvenAfterAWholeTurn) {
  PackedEncoder encoder;
  PackedDecoder decoder;
  BodyState state{.id = BodyId{1}};
  EXPECT_EQ(round_trip(encoder, decoder, state).rotation, kNoRotation);
  for (int step = 1; step < 60; ++step) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / 60;
    state.rotation = glm::angleAxis(angle, Vec3{0, 1, 0});
    round_trip(encoder, decoder, state);
  }
  state.rotation = kNoRotation;
  EXPECT_EQ(round_trip(encoder, decoder, state).rotation, kNoRotation);
  state.asleep = true;
  EXPECT_EQ(round_trip(encoder, decoder, state).rotation, kNoRotation);
}

TEST(Packed, ASleeperEndsOnItsRestingPoseAndThenCostsNothing) {
  PackedEncoder encoder;
  PackedDecoder decoder;
  BodyState state{.id = BodyId{1}, .position = {1, 2, 3}};
  round_trip(encoder, decoder, state);
  state = {
      .id = state.id, .position = {1, 0.25, 3}, .rotation = Quat(Vec3{0, 1, 0}), .asleep = true};

  const BodyState resting = round_trip(encoder, decoder, state);
  EXPECT_TRUE(matches(resting, state));
  EXPECT_LT(degrees_between(resting.rotation, state.rotation), 0.001);
  EXPECT_EQ(encoder.encode({}, {}), PackedEncoder().encode({}, {}));
  EXPECT_EQ(PackedDecoder().decode(encoder.keyframe()).states, std::vector{resting});
}

TEST(Packed, EachBlockStatesItsPrecisionAndSpacing) {
  PackedEncoder encoder(2);
  for (const std::string& bytes : {encoder.encode({}, {}, 8), encoder.keyframe()}) {
    PackedDecoder decoder;
    const PackedBlock& block = decoder.decode(bytes);
    EXPECT_EQ(block.coarseness, 2);
    EXPECT_EQ(block.spacing, 8U);
  }
}

TEST(Packed, WritesTheBytesOfTheDocumentedExample) {
  const auto hex = [](const std::string& block) {
    std::ostringstream text;
    for (const unsigned char byte : block) text << std::hex << byte / 16 << byte % 16;
    return text.str();
  };
  PackedEncoder encoder;
  std::vector<BodyState> states{{.id = BodyId{5}, .position = {1, 2, 3}}};
  encoder.encode(states, {});
  EXPECT_EQ(hex(encoder.keyframe()), "00100404900012c007000b00464006600000");
  states[0].position = {1.25, 2, 3 + 1.0 / 1024};
  EXPECT_EQ(hex(encoder.encode(states, {})), "005e83ff06401c54");
}

TEST(Packed, RefusesACutBlockAndThenAllButAKeyframe) {
  History history(1);
  PackedEncoder encoder;
  for (int tick = 0; tick < 50; ++tick) history.encode_next(encoder);
  const std::string keyframe = encoder.keyframe();
  const std::string delta = history.encode_next(encoder);

  PackedDecoder decoder;
  for (std::size_t size = 0; size < keyframe.size(); ++size) {
    EXPECT_THROW(decoder.decode(keyframe.substr(0, size)), PackedError);
  }
  EXPECT_THROW(decoder.decode(keyframe + "xx"), PackedError);
  EXPECT_THROW(decoder.decode(PackedEncoder().encode({}, {})), PackedError);
  EXPECT_EQ(decoder.decode(keyframe).keyframe, true);
  EXPECT_EQ(decoder.decode(delta).keyframe, false);
}

RC_GTEST_PROP(Packed, GivesAnErrorOrFinitePosesForADamagedBlock, (std::uint32_t seed)) {
  History history(seed);
  PackedEncoder encoder;
  for (int tick = 0; tick < 20; ++tick) history.encode_next(encoder);
  const std::string keyframe = encoder.keyframe();
  const std::string delta = history.encode_next(encoder);

  std::mt19937 random(seed);
  for (int attempt = 0; attempt < 20; ++attempt) {
    std::string damaged = attempt % 2 == 0 ? keyframe : delta;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    PackedDecoder decoder;
    decoder.decode(keyframe);
    try {
      for (const BodyState& state : decoder.decode(damaged).states) {
        RC_ASSERT(std::isfinite(glm::length(state.position)));
        RC_ASSERT(std::abs(glm::length(state.rotation) - 1) < 1e-5);
      }
    } catch (const PackedError&) {
      RC_ASSERT(decoder.decode(keyframe).keyframe);
    }
  }
}

}  // namespace
}  // namespace tickwire
