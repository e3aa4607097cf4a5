#include "physics/dynamics/soft_step.hpp"

#include "physics/dynamics/flight.hpp"

namespace tickwire::physics {

SoftStep::SoftStep(const WorldDef& world, BodyGraph& graph, Space& space)
    : graph_(graph),
      substep_rule_(world.tick_rate),
      group_solver_(memories_, graph.step_seconds(), world.use_avx2),
      continuous_(space) {}

void SoftStep::solve(Solution& solution) {
  const AwakeBodies& awake = graph_.awake();
  contact_finder_.find(solution.active, solution.idle);
  solution.islands.build(awake, solution.active);
  mass_splitting_.update(awake, solution.active, memories_);
  form_groups(solution, substep_rule_.choose(awake, solution, memories_));
  for (const Group& group : std::span(groups_).first(group_count_)) group_solver_.solve(group);
  for (Body* body : fliers_) fly(*body, graph_.step_seconds());
  continuous_.hold_back(awake);
}

int SoftStep::group_for(const Schedule& schedule) {
  // The batches of so many constraints stay in the processor's cache through all their substeps.
  constexpr int kFullGroup = 768;
  auto open = std::ranges::find_if(open_groups_, [&](int group) {
    const Schedule& theirs = groups_[group].schedule;
    return theirs.substeps == schedule.substeps && theirs.iterates == schedule.iterates;
  });
  if (open == open_groups_.end()) {
    if (group_count_ == std::ssize(groups_)) groups_.emplace_back();
    Group& fresh = groups_[group_count_];
    fresh.schedule = {schedule.substeps, schedule.iterates};
    fresh.bodies.clear();
    fresh.pairs.clear();
    fresh.joints.clear();
    open = open_groups_.insert(open, group_count_++);
  }
  const int group = *open;
  if ((groups_[group].schedule.constraints += schedule.constraints) >= kFullGroup) {
    open_groups_.erase(open);
  }
  return group;
}

void SoftStep::form_groups(const Solution& solution, std::span<const Schedule> schedules) {
  group_count_ = 0;
  open_groups_.clear();
  island_groups_.clear();
  fliers_.clear();
  for (const Schedule& schedule : schedules) {
    island_groups_.push_back(schedule.constraints > 0 ? group_for(schedule) : kUnlisted);
  }
  const auto group_of = [&](const auto& member) {
    return island_groups_[solution.islands.of(member)];
  };
  for (Body* body : graph_.awake()) {
    if (!body->is_dynamic()) continue;
    (group_of(*body) == kUnlisted ? fliers_ : groups_[group_of(*body)].bodies).push_back(body);
  }
  for (Pair* pair : solution.active.pairs) groups_[group_of(*pair)].pairs.push_back(pair);
  for (Joint* joint : solution.active.joints) groups_[group_of(*joint)].joints.push_back(joint);
}

}  // namespace tickwire::physics
