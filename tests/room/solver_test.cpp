#include "room/save/image.hpp"
#include "tests/room/playing.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

/// A slab slides at 5 m/s, and a weight swings beside it.
std::string scene_with_solver(const std::string& solver) {
  return R"({"solver": ")" + solver + R"(", "bodies": [
    {"motion": "static", "shape": {"box": {"size": [40, 1, 40]}}, "position": [0, -0.5, 0]},
    {"name": "slab", "shape": {"box": {"size": [1, 0.2, 1]}}, "position": [0, 0.1, 0],
     "velocity": [5, 0, 0]},
    {"name": "weight", "shape": {"sphere": {"radius": 0.3}}, "position": [1, 5, 5]}],
    "joints": [{"type": "hinge", "a": {"name": "weight"}, "anchor": [0, 5, 5], "axis": [0, 0, 1]}]})";
}

TEST(Solver, TheSceneChoosesIt) {
  constexpr double kTwoTicksTravel = 2 * 5.0 / 60;  // Bullet integrates to first order only.
  // Bullet multiplies the two frictions of 0.5.
  for (const auto& [solver, friction] : {std::pair{"tickwire", 0.5}, {"bullet", 0.25}}) {
    Playing playing(scene_with_solver(solver));
    playing.run(180);
    EXPECT_NEAR(playing.position("slab").x, 25 / (2 * friction * 9.81), kTwoTicksTravel) << solver;
  }
}

TEST(Solver, ARoomOnBulletGoesOnFromACheckpoint) {
  const std::string scene = scene_with_solver("bullet");
  Playing old(scene);
  old.run(30);
  RoomImage image;
  image.apply(old.room.take_changes());
  pb::Checkpoint saved;
  image.write(saved);

  Playing restored(scene, &saved);
  old.run(60);
  restored.run(60);
  for (const std::string name : {"slab", "weight"}) {
    EXPECT_THAT(restored.position(name), IsNear(old.position(name), 0.01F)) << name;
  }
}

TEST(Solver, ARecordingOnBulletIsVerifiedByAnotherProcess) {
  const TempDir folder;
  const std::string server = program("tickwire-server");
  const std::string scene = folder.write("scene.json", scene_with_solver("bullet"));
  const std::string file = folder.path() / "run.rec";
  ASSERT_EQ(run({server, "simulate", scene, "--ticks", "120", "--record", file}).exit_code, 0);
  EXPECT_EQ(run({server, "replay", file, "--verify"}).exit_code, 0);
}

}  // namespace
}  // namespace tickwire::test
