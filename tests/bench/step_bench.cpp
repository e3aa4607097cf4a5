// Tickwire's runner for step.py: whole ticks of a room, snapshots included.
#include <algorithm>
#include <cmath>
#include <vector>

#include "common/team/dedicated_team.hpp"
#include "room/room.hpp"
#include "scene/load.hpp"
#include "tests/bench/engines/runner.hpp"

namespace tickwire::bench {
namespace {

/// A room whose characters each turn to a new heading every second.
class SteeredRoom final : public Engine {
 public:
  explicit SteeredRoom(const pb::Scene& scene) : room_(scene, 60) {
    for (int id = 1; id <= scene.bodies_size(); ++id) {
      if (scene.bodies(id - 1).has_character()) characters_.push_back(id);
    }
  }

  void step() override {
    if (steps_ % 60 == 0) std::ranges::for_each(characters_, [&](int id) { steer(id); });
    ++steps_;
    room_.step();
  }

  std::optional<Placing> placing(int index) override {
    pb::Ref ref;
    ref.set_id(index + 1);
    const std::optional<BodyView> body = room_.find(ref);
    if (!body) return std::nullopt;
    const Vec3& p = body->state.position;
    const Quat& q = body->state.rotation;
    return Placing{p.x, p.y, p.z, q.x, q.y, q.z, q.w};
  }

 private:
  void steer(int id) {
    const float heading = 2.4F * static_cast<float>(id) + static_cast<float>(steps_) / 40;
    pb::Command command;
    command.mutable_steer()->set_id(id);
    command.mutable_steer()->add_move(std::cos(heading));
    command.mutable_steer()->add_move(std::sin(heading));
    room_.apply(command);
  }

  Room room_;
  std::vector<int> characters_;
  int steps_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Setup& setup) {
  static const DedicatedTeam team(setup.threads);
  return std::make_unique<SteeredRoom>(load_scene(setup.path));
}

}  // namespace tickwire::bench
