// Times the step on one fairground and on twelve. It is built natively and as WebAssembly.
#include <cstdio>
#include <deque>

#include "tests/bench/cpu_time.hpp"
#include "tests/exact/fairground.hpp"

namespace tickwire::physics {
namespace {

#ifdef __wasm__
constexpr const char* kPlatform = "wasm";
#else
constexpr const char* kPlatform = "native";
#endif

void measure(int copies) {
  constexpr int kTicks = 600;
  World world;
  std::deque<Fairground> fairgrounds;
  for (int i = 0; i < copies; ++i) fairgrounds.emplace_back(world, Vec3(0, 0, 100 * i));
  const std::size_t bodies = world.take_report().states.size();

  const double start = cpu_ms();
  for (int tick = 0; tick < kTicks; ++tick) {
    for (Fairground& fairground : fairgrounds) fairground.play(tick);
    world.step();
    (void)world.take_report();
  }
  std::printf(R"({"bench":"wasm","platform":"%s","bodies":%zu,"meanMs":%.4f})"
              "\n",
              kPlatform, bodies, (cpu_ms() - start) / kTicks);
}

}  // namespace
}  // namespace tickwire::physics

int main() {
  for (const int copies : {1, 12}) tickwire::physics::measure(copies);
}
