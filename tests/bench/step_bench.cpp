// Usage: step_bench [--alone] SCENE...
// Times 600 whole ticks of each scene, snapshots included, beside the steps of stock Bullet.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "room/room.hpp"
#include "scene/load.hpp"
#include "tests/bench/cpu_time.hpp"
#include "tests/bench/stock_bullet.hpp"

namespace tickwire {
namespace {

constexpr int kTurns = 10;  // The two take turns, so that a drifting machine slows both.
constexpr int kTicksPerTurn = 60;

/// A room whose characters each turn to a new heading every second, as the peer's do.
class SteeredRoom : public Room {
 public:
  explicit SteeredRoom(const pb::Scene& scene) : Room(scene, 60) {
    for (int id = 1; id <= scene.bodies_size(); ++id) {
      if (scene.bodies(id - 1).has_character()) characters_.push_back(id);
    }
  }

  void step() {
    if (steps_ % 60 == 0) std::ranges::for_each(characters_, [&](int id) { steer(id); });
    ++steps_;
    Room::step();
  }

 private:
  void steer(int id) {
    const float heading = 2.4F * static_cast<float>(id) + static_cast<float>(steps_) / 40;
    pb::Command command;
    command.mutable_steer()->set_id(id);
    command.mutable_steer()->add_move(std::cos(heading));
    command.mutable_steer()->add_move(std::sin(heading));
    apply(command);
  }

  std::vector<int> characters_;
  int steps_ = 0;
};

template <typename Engine>
void take_turn(Engine& engine, std::vector<double>& times) {
  for (int tick = 0; tick < kTicksPerTurn; ++tick) {
    const double start = cpu_ms();
    engine.step();
    times.push_back(cpu_ms() - start);
  }
}

double mean(std::span<const double> times) {
  return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
}

void report(const std::filesystem::path& scene, const char* engine, std::vector<double> times,
            std::optional<float> height) {
  const double last_second = mean(std::span(times).last(kTicksPerTurn));
  std::ranges::sort(times);
  fmt::print(R"({{"bench":"step","scene":"{}","engine":"{}","meanMs":{:.4f},"p99Ms":{:.4f},)"
             R"("lastSecondMs":{:.4f},"lastBodyHeight":{}}})"
             "\n",
             scene.stem().string(), engine, mean(times), times[times.size() * 99 / 100],
             last_second, height ? fmt::format("{:.3f}", *height) : "null");
}

void measure(const std::filesystem::path& path, bool alone) {
  const pb::Scene scene = load_scene(path);
  alone |= !StockBullet::takes(scene);
  SteeredRoom room(scene);
  StockBullet stock(alone ? pb::Scene() : scene);
  std::vector<double> own_times;
  std::vector<double> stock_times;
  for (int turn = 0; turn < kTurns; ++turn) {
    take_turn(room, own_times);
    take_turn(stock, stock_times);
  }
  pb::Ref ref;
  ref.set_id(scene.bodies_size());
  const std::optional<BodyView> last = room.find(ref);  // It may have left the world.
  report(path, "tickwire", own_times, last ? std::optional(last->state.position.y) : std::nullopt);
  if (!alone) report(path, "stock Bullet", stock_times, stock.position(scene.bodies_size() - 1).y);
}

}  // namespace
}  // namespace tickwire

int main(int argc, char** argv) {
  const bool alone = argc > 1 && std::string_view(argv[1]) == "--alone";
  for (const char* path : std::span(argv, argc).subspan(alone ? 2 : 1))
    tickwire::measure(path, alone);
}
