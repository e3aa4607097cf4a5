#include "physics/movers/character.hpp"

#include "physics/collision/trajectory.hpp"

// What happens to a character that is pressed against something.
namespace tickwire::physics {

bool Character::back_off(const Obstacle& pusher, float depth) {
  constexpr float kRounding = 5e-4F;
  const bool lifts = is_ground(pusher, settings_) && pusher.normal.y > 0.5F;
  const Vec3 way_out = lifts ? Vec3(0, 1 / pusher.normal.y, 0) : pusher.normal;
  const Vec3 from = motion_.position;
  Probe around = probe();
  around.pass_loose_bodies();
  slide(motion_.position, way_out * depth, pusher.id, around);
  return glm::dot(motion_.position - from, pusher.normal) > depth - kRounding;
}

/// Once a body is half way through the character, the nearest way out is on its other side. So the
/// side that it came from is remembered for as long as they overlap.
bool Character::give_way_to_pin(CharacterState::Pin& pin) {
  constexpr float kSameSide = 0.7F;
  constexpr float kDeepShare = 0.125F;  // It is a share of the character's inner radius.
  const Body* by = world_.graph.find(pin.by);
  const std::vector<Probe::Near> overlaps =
      by == nullptr || by->is_dynamic()
          ? std::vector<Probe::Near>{}
          : probe().find_near(motion_.position - to_glm(shift_at(*by, by->move, body_.centre())), 0,
                              [&](const Body& other) { return &other == by; });
  if (overlaps.empty()) {
    pin = {};
    return false;
  }
  const Obstacle& deepest = overlaps[0].obstacle;
  if (glm::dot(deepest.normal, pin.normal) < kSameSide) return true;
  Obstacle side = deepest;
  side.normal = pin.normal;
  if (back_off(side, -deepest.distance)) {
    pin = {};
    return false;
  }
  return state_.squeezed || -deepest.distance > kDeepShare * body_.collider().inner_radius;
}

std::optional<Character::Shove> Character::shove_by(const Edge& edge, Vec3 own_move) {
  const Body& fixture = *edge.other;
  Probe around = probe();
  if (fixture.is_dynamic() || fixture.move.is_zero() || edge.pair->is_trigger ||
      around.is_pin(fixture))
    return std::nullopt;
  const Vec3 closing =
      own_move - to_glm(shift_at(fixture, fixture.move, to_bullet(motion_.position)));
  const float length = glm::length(closing);
  const auto is_it = [&](const Body& other) { return &other == &fixture; };
  const auto hit = length > 0 ? around.sweep_among(motion_.position, closing, is_it) : std::nullopt;
  const float depth = hit ? -glm::dot(closing, hit->normal) * (1 - hit->distance / length) : 0;
  return depth > 0 ? std::optional(Shove{*hit, depth}) : std::nullopt;
}

bool Character::expect_shoves() {
  const float slight = body_.collider().inner_radius / 16;
  Vector push = zero();
  for (const Edge& edge : body_.edges) {
    if (edge.other->is_dynamic() || edge.pair->is_trigger) continue;
    shove_ = std::max(shove_, edge.other->travel);
    const auto shove =
        edge.other->travel > slight ? shove_by(edge, to_glm(body_.move.linear)) : std::nullopt;
    if (shove) push += to_bullet(shove->pusher.normal * shove->depth);
  }
  if (push.isZero()) return false;
  body_.move.linear += push;
  body_.reach = body_.reach.swept(push);
  measure_travel(body_);
  world_.space.extend(body_, body_.reach);
  return true;
}

/// A kinematic body pushes it out of the way, however fast that goes.
void Character::give_way_to_fixtures() {
  for (CharacterState::Pin& pin : state_.pins) {
    if (pin.by != BodyId{} && give_way_to_pin(pin)) squeezer_ = pin.by;
  }
  for (const Edge& edge : body_.edges) {
    const auto shove = shove_by(edge, Vec3(0));
    if (!shove || back_off(shove->pusher, shove->depth)) continue;
    const auto free = std::ranges::find(state_.pins, BodyId{}, &CharacterState::Pin::by);
    if (free != state_.pins.end()) *free = {edge.other->id, shove->pusher.normal};
  }
}

/// Loose bodies do not go into it, so what tells a squeeze is the force that cancels out.
void Character::measure_pressure(std::span<const Row> rows) {
  constexpr float kBearable = 50;  // It bears this force for each of its kilograms.
  constexpr float kLongerThanAnImpact = 0.1F;
  Vector net = zero();
  float total = 0;
  float strongest = 0;
  BodyId presser{};
  const auto add = [&](const Vector& direction, float force) {
    net += direction * force;
    total += force;
  };
  for (const Row& row : rows) {
    if (row.kind == Row::Kind::kStop) add(row.axis, row.force);
  }
  for (const Body* other : contacts_) {
    const Pair* pair = find_pair(body_, *other);
    if (pair == nullptr || !pair->needs_solving()) continue;
    for (const Manifold& manifold : pair->manifolds) {
      const float force = manifold.impulse / seconds_;
      add(pair->b == &body_ ? manifold.normal : -manifold.normal, force);
      if (force <= strongest) continue;
      strongest = force;
      presser = other->id;
    }
  }
  const float bearable = std::max(kBearable * mass(), 2 * settings_.push_force);
  const bool is_pressed = (total - net.length()) / 2 > (state_.squeezed ? bearable / 2 : bearable);
  state_.pressed_seconds =
      is_pressed ? std::min(state_.pressed_seconds + seconds_, kLongerThanAnImpact) : 0;
  if (state_.pressed_seconds == kLongerThanAnImpact && squeezer_ == BodyId{}) squeezer_ = presser;
}

}  // namespace tickwire::physics
