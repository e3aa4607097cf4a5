#include "physics/movers/probe.hpp"

#include "physics/collision/queries.hpp"
#include "physics/collision/touch_events.hpp"

namespace tickwire::physics {
namespace {

constexpr Vec3 kUp{0, 1, 0};
constexpr float kUsualLead = 0.12F;   // Seconds by which a client runs ahead.
constexpr float kGentleBend = 0.97F;  // The cosine of 14 degrees.

/// The mean over the step, so that a turntable carries its load round and not off.
Vector velocity_at(const Body& body, const Vector& point, float seconds) {
  if (body.walks()) return zero();  // It is already where its own move takes it.
  if (body.velocity.angular.isZero()) return body.velocity.linear;
  const Vector arm = point - body.centre();
  return body.velocity.linear +
         (quatRotate(rotation_by(body.velocity.angular * seconds), arm) - arm) / seconds;
}

}  // namespace

Probe::Probe(BodyGraph& graph, Space& space, Body& body, const CharacterSettings& settings)
    : graph_(graph),
      space_(space),
      body_(body),
      settings_(settings),
      feet_(body.shape.min().y),
      push_left_(settings.push_force * graph.step_seconds()) {}

bool Probe::blocks(const Body& other) const {
  return &other != &body_ && !other.properties.trigger && !body_.properties.trigger &&
         may_touch(body_, other);
}

Frame Probe::frame_at(Vec3 position) const {
  return Frame(body_.frame().getBasis(), to_bullet(position));
}

Body& Probe::body_of(const Obstacle& obstacle) const { return graph_.body(BodyId{obstacle.id}); }

Obstacle Probe::describe(const Body& other, Vec3 position, const Vector& point,
                         const Vector& normal, float distance) const {
  const Vector underfoot = to_bullet(position + feet_ * kUp);
  Obstacle obstacle{
      static_cast<std::uint32_t>(other.id),
      distance,
      to_glm(normal),
      to_glm(normal),
      point.y() - underfoot.y(),
      to_glm(velocity_at(other, normal.y() > 0.5F ? underfoot : point, graph_.step_seconds()))};
  // A round foot meets an edge at a slant. What counts is the surface just behind the edge.
  if (normal.y() > 0.01F && normal.y() < 0.9999F && obstacle.height < 2 * settings_.step_height) {
    constexpr float kInward = 0.005F;
    const Vector above = point - Vector(normal.x(), 0, normal.z()).normalized() * kInward +
                         Vector(0, 4 * kInward, 0);
    if (const auto top = cast_ray(other, above, {0, -8 * kInward, 0});
        top && top->normal.y > normal.y()) {
      obstacle.footing = top->normal;
    }
  }
  return obstacle;
}

std::optional<Obstacle> Probe::sweep(Vec3 from, Vec3 move, std::uint32_t ignore) {
  // To get out of one character it may push into others, or a crowd would stay locked.
  const bool passes_characters = ignore != 0 && graph_.body(BodyId{ignore}).walks();
  const auto hit =
      cast_shape(space_, body_.collider(), frame_at(from), to_bullet(move), [&](const Body& other) {
        return other.id != BodyId{ignore} && !(passes_characters && other.walks()) && blocks(other);
      });
  if (!hit) return std::nullopt;
  return describe(graph_.body(hit->body), from + glm::normalize(move) * hit->distance,
                  to_bullet(hit->point), to_bullet(hit->normal), hit->distance);
}

std::vector<Probe::Near> Probe::find_near(Vec3 position, float reach) {
  std::vector<Near> found;
  const Frame frame = frame_at(position);
  visit_near(
      space_, body_.collider(), frame, reach, [&](const Body& other) { return blocks(other); },
      [&](const Body& other, const Nearness& near) {
        found.push_back(
            {describe(other, position, near.point, near.normal, near.gap), near.is_face});
      });
  std::ranges::stable_sort(found, {}, [](const Near& near) {
    return std::pair(near.obstacle.distance, near.obstacle.id);
  });
  return found;
}

std::optional<Obstacle> Probe::deepest_overlap(Vec3 position) {
  constexpr float kNegligible = 5e-4F;
  for (Near& near : find_near(position, -kNegligible)) {
    // A loose body that leans on it is the one to give way.
    const Body& other = body_of(near.obstacle);
    if (other.is_dynamic() && !is_ground(near.obstacle, settings_)) continue;
    if (other.walks() && other.origin() == to_bullet(position)) {
      constexpr float kGoldenAngle = 2.4F;  // Those on one spot each go their own way.
      const float angle =
          kGoldenAngle * static_cast<float>(static_cast<std::uint32_t>(body_.id) % 1000);
      near.obstacle.normal = near.obstacle.footing = {std::cos(angle), 0, std::sin(angle)};
    }
    near.obstacle.distance = -near.obstacle.distance;
    return near.obstacle;
  }
  return std::nullopt;
}

/// Level and through the centre of mass, so that a crate slides and does not tip or sink.
Vec3 Probe::shove(const Obstacle& obstacle, Vec3 velocity) {
  Body& other = body_of(obstacle);
  if (!other.is_dynamic()) return obstacle.velocity;
  const Vector way = direction_or({-obstacle.normal.x, 0, -obstacle.normal.z}, zero());
  const auto expected = [&] {
    return other.velocity.linear + other.acceleration.linear * graph_.step_seconds();
  };
  const float lag = way.dot(to_bullet(velocity) - expected());
  const float impulse = std::min(lag * other.properties.mass, push_left_);
  if (impulse > 0) {
    push_left_ -= impulse;
    graph_.wake(other);
    graph_.apply_force(other, {way * (impulse / graph_.step_seconds())}, zero());
    const Vector point = body_.origin() + Vector(0, feet_ + obstacle.height, 0) +
                         way * body_.collider().inner_radius;
    report_shove(body_, other, point, way * impulse, space_.events());
  }
  return to_glm(expected());
}

/// On rolling ground, the chord to a point ahead is a better guess than the tangent.
Vec3 Probe::normal_of_chord(Vec3 tangent, const MoverState& state) {
  const Vec3 run = state.velocity * kUsualLead;
  if (glm::length(run) < 0.05F) return tangent;
  const float lift = settings_.step_height;
  const Vec3 on_tangent = state.position + run - glm::dot(run, tangent) / tangent.y * kUp;
  const auto hit = sweep(on_tangent + lift * kUp, -2 * lift * kUp, 0);
  if (!hit || !is_ground(*hit, settings_) || std::abs(hit->distance - lift) < 0.002F)
    return tangent;
  // A sharp rise gets a plane of its own.
  if (hit->distance < lift && glm::dot(hit->normal, tangent) < kGentleBend) return tangent;
  const Vec3 chord =
      glm::normalize(tangent / tangent.y + run * ((hit->distance - lift) / glm::dot(run, run)));
  return chord.y > std::cos(settings_.max_slope) ? chord : tangent;
}

std::vector<MoverPlane> Probe::planes_around(const MoverState& state, const Intent& intent) {
  constexpr float kSeconds = 0.25F;
  constexpr std::size_t kMostPlanes = 6;
  std::vector<MoverPlane> planes;
  const auto add = [&](const Obstacle& obstacle, Vec3 normal, float gap) {
    // It will step onto a kerb, and shove a light body aside.
    const Body& other = body_of(obstacle);
    const bool gives_way =
        other.is_dynamic() && other.properties.mass * settings_.acceleration < settings_.push_force;
    const bool is_steep = normal.y < std::cos(settings_.max_slope);
    const auto is_same = [&](const MoverPlane& plane) {
      return glm::dot(plane.normal, normal) > 0.9999F;
    };
    if (is_steep && (gives_way || is_ground(obstacle, settings_))) return;
    if (planes.size() < kMostPlanes && std::ranges::none_of(planes, is_same)) {
      planes.push_back({normal, gap, obstacle.velocity});
    }
  };

  const float fall = std::max(state.gravity * kSeconds / 2 - state.velocity.y, 0.F) * kSeconds;
  const float depth = state.grounded ? 0.05F : fall + settings_.step_height;
  if (!state.grounded) {
    // The ground that counts is where it will land.
    const Vec3 from = (state.velocity + state.carry) * Vec3(kUsualLead, 0, kUsualLead) +
                      settings_.step_height * kUp;
    const auto landing = sweep(state.position + from, -(depth + settings_.step_height) * kUp, 0);
    const float gap = landing ? -glm::dot(landing->normal, from - landing->distance * kUp) : -1;
    if (gap >= 0 && is_ground(*landing, settings_)) add(*landing, landing->normal, gap);
  }
  if (const auto below = planes.empty() ? sweep(state.position, -depth * kUp, 0) : std::nullopt) {
    const bool stands = state.grounded && is_ground(*below, settings_);
    const Vec3 normal = stands ? normal_of_chord(below->footing, state) : below->normal;
    add(*below, normal, normal.y * below->distance);
  }

  Vec3 ahead = intent.direction() * settings_.speed * kSeconds;
  if (state.grounded) ahead.y = -glm::dot(ahead, state.ground_normal) / state.ground_normal.y;
  const auto hit = glm::length(ahead) > 0 ? sweep(state.position, ahead, 0) : std::nullopt;
  if (hit && !(state.grounded && glm::dot(hit->normal, state.ground_normal) >= kGentleBend)) {
    add(*hit, hit->normal, -glm::dot(hit->normal, glm::normalize(ahead)) * hit->distance);
  }

  // The plane through a far corner would bar a way that is open.
  constexpr float kTouching = 0.02F;
  for (const auto& [obstacle, is_face] : find_near(state.position, settings_.speed * kSeconds)) {
    if (!is_ground(obstacle, settings_) && (is_face || obstacle.distance < kTouching) &&
        obstacle.height > settings_.step_height / 2) {
      add(obstacle, obstacle.normal, obstacle.distance);
    }
  }
  return planes;
}

}  // namespace tickwire::physics
