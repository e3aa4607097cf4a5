// Writes test vectors for other implementations: seeded inputs, each with what the C++ code makes
// of it. They are ServerMessages, framed as on the wire.
//
//   make_vectors packed   frames that hold a block in `packed`, and its meaning in the plain fields
//   make_vectors mover    for each step: a body with the settings, a header, an input, a header

#include <iostream>
#include <map>
#include <random>
#include <string_view>

#include "common/mover/plane_prediction.hpp"
#include "proto/packed/packed.hpp"
#include "proto/wire.pb.h"
#include "proto/wire/framing.hpp"
#include "proto/wire/movers.hpp"
#include "proto/wire/vectors.hpp"

namespace tickwire {
namespace {

class Dice {
 public:
  float between(float low, float high) {
    return std::uniform_real_distribution<float>(low, high)(engine_);
  }
  bool chance(float share) { return between(0, 1) < share; }
  Vec3 vector(float most) {
    return {between(-most, most), between(-most, most), between(-most, most)};
  }

 private:
  std::mt19937 engine_{1};  // NOLINT(cert-msc*): it must repeat.
};

void write_frame(const std::string& block, bool junction, PackedDecoder& decoder) {
  if (junction) decoder.forget_motion();
  const PackedBlock& decoded = decoder.decode(block);
  pb::ServerMessage message;
  pb::Frame& frame = *message.mutable_frame();
  frame.set_packed(block);
  frame.set_junction(junction);
  frame.set_keyframe(decoded.keyframe);
  frame.set_tick(decoded.spacing);
  for (const BodyId id : decoded.removed) frame.add_removed(static_cast<std::uint32_t>(id));
  for (const BodyState& state : decoded.states) {
    pb::State& plain = *frame.add_states();
    plain.set_id(static_cast<std::uint32_t>(state.id));
    assign(plain.mutable_position(), state.position);
    assign(plain.mutable_rotation(), state.rotation);
    plain.set_teleports(state.teleports);
    plain.set_asleep(state.asleep);
  }
  std::cout << framed(message);
}

/// Each body is shaken with its own force, from none to enough for the codec's sums to wrap.
void shake(BodyState& body, Dice& dice) {
  const auto kind = static_cast<std::uint32_t>(body.id) % 12;
  const float force = kind == 11 ? 1e6F : 1e-4F * static_cast<float>((1U << kind) - 1);
  if (dice.chance(0.7F)) body.velocity += dice.vector(force);
  body.position += body.velocity;
  body.rotation = glm::normalize(Quat(1, dice.vector(force)) * body.rotation);
  body.teleports += dice.chance(0.01F) ? 1 : 0;
  body.asleep = dice.chance(0.01F);
}

void write_chain(int coarseness, std::uint32_t last_id, Dice& dice) {
  PackedEncoder encoder(coarseness);
  PackedDecoder decoder;
  std::map<BodyId, BodyState> bodies;
  for (int tick = 0; tick < 200; ++tick) {
    std::vector<BodyId> removed;
    for (const auto& [id, body] : bodies) {
      if (dice.chance(0.005F)) removed.push_back(id);
    }
    for (const BodyId id : removed) bodies.erase(id);
    while (bodies.size() < 40) {
      const BodyId id{++last_id};
      bodies[id] = {.id = id, .position = dice.vector(100)};
    }
    std::vector<BodyState> states;
    for (auto& [id, body] : bodies) {
      if (body.asleep && dice.chance(0.9F)) continue;
      shake(body, dice);
      states.push_back(body);
    }
    const bool junction = tick % 23 == 22;
    if (junction) encoder.forget_motion();
    const std::string delta = encoder.encode(states, removed, 1 + tick % 3);
    write_frame(tick % 70 == 0 ? encoder.keyframe()
                : tick == 21   ? encoder.bare_keyframe()
                               : delta,
                junction, decoder);
  }
}

void write_packed(Dice& dice) {
  write_chain(0, 0, dice);
  write_chain(3, 4'000'000'000, dice);
  write_chain(kMaxCoarseness, 70'000, dice);
}

/// A floor with walls, slopes and overhangs around it, some of which move.
PlanePrediction random_surroundings(Dice& dice) {
  PlanePrediction character{.state = {.position = dice.vector(3), .gravity = dice.between(5, 20)}};
  const auto add = [&](Vec3 normal, float gap) {
    const Vec3 velocity = dice.chance(0.25F) ? dice.vector(1) : Vec3(0);
    character.planes.push_back({glm::normalize(normal), gap, velocity});
  };
  add(Vec3(0, 1, 0) + dice.vector(dice.chance(0.5F) ? 0.4F : 0), dice.between(0, 0.5F));
  while (character.planes.size() < 6 && dice.chance(0.8F)) {
    add(dice.vector(1) * Vec3(1, dice.chance(0.5F) ? 1 : 0, 1), dice.between(0, 1));
  }
  return character;
}

void write_header(const PlanePrediction& character) {
  pb::ServerMessage message;
  assign(*message.mutable_header()->mutable_mover(), character);
  std::cout << framed(message);
}

void write_intent(const Intent& intent) {
  pb::ServerMessage message;
  pb::Input& input = *message.mutable_event()->mutable_input();
  input.add_move(intent.move.x);
  input.add_move(intent.move.y);
  input.add_look(intent.yaw);
  input.add_look(intent.pitch);
  input.set_buttons(intent.jump ? 1 : 0);
  std::cout << framed(message);
}

void write_walk(Dice& dice) {
  pb::ServerMessage body;
  pb::Character& settings = *body.mutable_body()->mutable_character();
  if (dice.chance(0.5F)) {
    settings.set_speed(dice.between(1, 12));
    settings.set_acceleration(dice.between(10, 100));
    settings.set_air_acceleration(dice.between(0, 30));
    settings.set_jump_speed(dice.between(0, 8));
    settings.set_max_slope(dice.between(0.5F, 1.1F));
    settings.set_step_height(dice.between(0, 0.5F));
    settings.set_mode(static_cast<pb::Character::Mode>(dice.between(0, 3.99F)));
  }
  PlanePrediction character = random_surroundings(dice);
  Intent intent;
  for (int tick = 0; tick < 90; ++tick) {
    if (dice.chance(0.1F)) intent = {glm::vec2(dice.vector(1)), dice.between(-4, 4)};
    if (dice.chance(0.1F)) intent.pitch = dice.between(-1.5F, 1.5F);
    intent.jump = dice.chance(0.02F);
    std::cout << framed(body);
    write_header(character);
    write_intent(intent);
    character.step(to_settings(settings), intent, 1.F / 60);
    write_header(character);
  }
}

}  // namespace
}  // namespace tickwire

int main(int count, char** words) {
  const std::string_view kind = count == 2 ? words[1] : "";
  tickwire::Dice dice;
  if (kind == "packed") {
    tickwire::write_packed(dice);
  } else if (kind == "mover") {
    for (int walk = 0; walk < 200; ++walk) tickwire::write_walk(dice);
  } else {
    std::cerr << "Usage: make_vectors packed|mover\n";
    return 2;
  }
}
