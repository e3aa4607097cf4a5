#include "physics/movers/probe.hpp"

// The planes among which a client predicts its character.
namespace tickwire::physics {
namespace {

constexpr Vec3 kUpward{0, 1, 0};
constexpr float kUsualLead = 0.12F;   // Seconds by which a client runs ahead.
constexpr float kGentleBend = 0.97F;  // The cosine of 14 degrees.

}  // namespace

/// On rolling ground, the chord to a point ahead is a better guess than the tangent.
Vec3 Probe::normal_of_chord(Vec3 tangent, const MoverState& state) {
  const Vec3 run = state.velocity * kUsualLead;
  if (glm::length(run) < 0.05F) return tangent;
  const float lift = settings_.step_height;
  const Vec3 on_tangent = state.position + run - glm::dot(run, tangent) / tangent.y * kUpward;
  const auto hit = sweep(on_tangent + lift * kUpward, -2 * lift * kUpward, 0);
  if (!hit || !is_ground(*hit, settings_) || std::abs(hit->distance - lift) < 0.002F)
    return tangent;
  // A sharp rise gets a plane of its own.
  if (hit->distance < lift && glm::dot(hit->normal, tangent) < kGentleBend) return tangent;
  const Vec3 chord =
      glm::normalize(tangent / tangent.y + run * ((hit->distance - lift) / glm::dot(run, run)));
  return chord.y > portable::cos(settings_.max_slope) ? chord : tangent;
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
    const bool is_steep = normal.y < portable::cos(settings_.max_slope);
    const auto is_same = [&](const MoverPlane& plane) {
      return glm::dot(plane.normal, normal) > 0.9999F;
    };
    if (is_steep && (gives_way || is_ground(obstacle, settings_))) return;
    if (planes.size() < kMostPlanes && std::ranges::none_of(planes, is_same)) {
      // Another character stops when the two meet, and so pushes nobody along.
      const bool stops = is_steep && other.walks();
      planes.push_back({normal, gap, stops ? Vec3(0) : obstacle.velocity});
    }
  };

  const float fall = std::max(state.gravity * kSeconds / 2 - state.velocity.y, 0.F) * kSeconds;
  const float depth = state.grounded ? 0.05F : fall + settings_.step_height;
  if (!state.grounded) {
    // The ground that counts is where it will land.
    const Vec3 from = (state.velocity + state.carry) * Vec3(kUsualLead, 0, kUsualLead) +
                      settings_.step_height * kUpward;
    const auto landing =
        sweep(state.position + from, -(depth + settings_.step_height) * kUpward, 0);
    const float gap = landing ? -glm::dot(landing->normal, from - landing->distance * kUpward) : -1;
    if (gap >= 0 && is_ground(*landing, settings_)) add(*landing, landing->normal, gap);
  }
  if (const auto below =
          planes.empty() ? sweep(state.position, -depth * kUpward, 0) : std::nullopt) {
    const bool stands = state.grounded && is_ground(*below, settings_);
    const Vec3 normal = stands ? normal_of_chord(below->footing, state) : below->normal;
    add(*below, normal, normal.y * below->distance);
  }

  Vec3 ahead = intent.direction() * settings_.speed * kSeconds;
  if (settings_.mode != CharacterSettings::Mode::kWalk) ahead.y = state.velocity.y * kSeconds;
  if (state.grounded) ahead.y = -glm::dot(ahead, state.ground_normal) / state.ground_normal.y;
  const auto hit = glm::length(ahead) > 0 ? sweep(state.position, ahead, 0) : std::nullopt;
  if (hit && !(state.grounded && glm::dot(hit->normal, state.ground_normal) >= kGentleBend)) {
    add(*hit, hit->normal, -glm::dot(hit->normal, glm::normalize(ahead)) * hit->distance);
  }

  // The plane through a far corner would bar a way that is open.
  constexpr float kTouching = 0.02F;
  const auto any = [](const Body&) { return true; };
  for (const auto& [obstacle, point, is_face] :
       find_near(state.position, settings_.speed * kSeconds, any)) {
    if (!is_ground(obstacle, settings_) && (is_face || obstacle.distance < kTouching) &&
        obstacle.height > settings_.step_height / 2) {
      add(obstacle, obstacle.normal, obstacle.distance);
    }
  }
  return planes;
}

}  // namespace tickwire::physics
