#include "app/offline/tunnelling.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "app/offline/firing_range.hpp"

namespace tickwire::cli {
namespace {

// What passes a thicker collider passes these too.
constexpr int kFixedTargets = 3;
constexpr int kDynamicTargets = 1;
// A kind takes a few milliseconds, and a scene may have a kind for each body.
constexpr int kMostKinds = 50;

struct Target {
  const Specimen* specimen;
  LineOfFire line;
};

bool is_dynamic(const Specimen& specimen) {
  return specimen.body.properties.motion == physics::Motion::kDynamic;
}

bool collide(const physics::Properties& a, const physics::Properties& b) {
  return (a.mask & b.layer) != 0 && (b.mask & a.layer) != 0;
}

/// Leaves the fastest of each set of bodies that would fare alike, and no triggers.
void keep_distinct(std::vector<Specimen>& specimens) {
  std::ranges::stable_sort(specimens, std::greater{}, &Specimen::speed);
  std::set<std::tuple<const void*, physics::Motion, float, std::uint32_t, std::uint32_t>> seen;
  std::erase_if(specimens, [&](const Specimen& each) {
    const physics::Properties& it = each.body.properties;
    return it.trigger ||
           !seen.emplace(&each.body.shape.collider(), it.motion, it.mass, it.layer, it.mask).second;
  });
}

std::vector<Target> thinnest_for(const Specimen& shot,
                                 const std::vector<Specimen>& thinnest_first) {
  std::vector<Target> targets;
  int fixed = kFixedTargets;
  int dynamic = kDynamicTargets;
  for (const Specimen& candidate : thinnest_first) {
    if (fixed + dynamic == 0) break;
    int& wanted = is_dynamic(candidate) ? dynamic : fixed;
    if (wanted == 0 || !collide(shot.body.properties, candidate.body.properties)) continue;
    if (const std::optional<LineOfFire> line = find_line_of_fire(candidate.body.shape)) {
      targets.push_back({&candidate, *line});
      --wanted;
    }
  }
  return targets;
}

/// Those that go farthest in a tick for their thickness come first.
std::vector<const Specimen*> likeliest_first(const std::vector<Specimen>& specimens) {
  std::vector<const Specimen*> shots;
  for (const Specimen& each : specimens) {
    if (is_dynamic(each)) shots.push_back(&each);
  }
  std::ranges::stable_sort(shots, {},
                           [](const auto* it) { return it->body.shape.thickness() / it->speed; });
  return shots;
}

physics::BodyDef as_shot(const Specimen& specimen) {
  physics::BodyDef body = specimen.body;
  if (specimen.compound) {  // It could hook around a target's edge by turning.
    body.properties.lock_rotation = glm::bvec3{true};
    body.angular_velocity = Vec3{0};
  }
  return body;
}

}  // namespace

TunnellingReport test_tunnelling(std::vector<Specimen> specimens, const physics::WorldDef& world) {
  keep_distinct(specimens);
  std::ranges::stable_sort(specimens, {}, [](const auto& it) { return it.body.shape.thickness(); });
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Target>> targets_by_filter;
  TunnellingReport report;
  for (int kinds = 0; const Specimen* next : likeliest_first(specimens)) {
    if (kinds == kMostKinds) {
      ++report.kinds_left_out;
      continue;
    }
    const Specimen& shot = *next;
    const auto [targets, is_new] =
        targets_by_filter.try_emplace({shot.body.properties.layer, shot.body.properties.mask});
    if (is_new) targets->second = thinnest_for(shot, specimens);
    if (!targets->second.empty()) ++kinds;
    for (const auto& [target, line] : targets->second) {
      const int passes = count_passes(as_shot(shot), shot.speed, target->body, line, world);
      report.shots += kPhases;
      report.top_speed = std::max(report.top_speed, shot.speed);
      if (passes == 0) continue;
      report.findings.push_back(fmt::format("{} at {:.4g} m/s passed through {} in {} of {} shots",
                                            shot.label, shot.speed, target->label, passes,
                                            kPhases));
    }
  }
  return report;
}

}  // namespace tickwire::cli
