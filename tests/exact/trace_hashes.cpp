// Steps the fairground, and prints for each tick a hash of all that has been seen so far: states,
// events, the answers to queries, and the portable maths.
#include <bit>
#include <cinttypes>
#include <cstdio>

#include "common/math/portable.hpp"
#include "tests/exact/fairground.hpp"

namespace tickwire::physics {
namespace {

constexpr int kTicks = 600;

class Trace {
 public:
  template <class... Values>
  void note(const Values&... values) {
    (fold(values), ...);
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  void fold(std::uint64_t value) { hash_ = std::rotl(hash_ ^ value, 23) * 0x9E3779B97F4A7C15; }
  void fold(double value) { fold(std::bit_cast<std::uint64_t>(value)); }
  void fold(Vec3 v) { note(v.x, v.y, v.z); }
  void fold(BodyId id) { fold(static_cast<std::uint64_t>(id)); }
  void fold(const std::optional<Hit>& hit) {
    if (hit) note(hit->body, hit->point, hit->normal, hit->distance);
  }

  std::uint64_t hash_ = 0;
};

void note_queries(const World& world, float x, Trace& trace) {
  const Vec3 above{x, 9, 0.3F};
  const Vec3 below{0.9F * x, -1, -0.2F};
  trace.note(world.ray(above, below), world.sweep(Shape::cylinder(0.5F, 0.4F), {above}, below));
  for (const BodyId id : world.overlap(Shape::box(Vec3(3)), {{x, 1, 0}})) trace.note(id);
}

void note_maths(double x, Trace& trace) {
  trace.note(portable::sin(x), portable::cos(1e9 * x), portable::tan(x), portable::asin(x / 40),
             portable::acos(x / 40), portable::atan2(x, 3.0), portable::exp(x), portable::expm1(x),
             portable::log(x + 40, 10.0), portable::pow(1.7, x), portable::hypot(x, 2.0));
}

}  // namespace
}  // namespace tickwire::physics

int main() {
  using namespace tickwire::physics;
  World world({.bounds_min = {-100, -20, -100}});
  Fairground fairground(world, tickwire::Vec3(0));
  Trace trace;
  for (int tick = 0; tick < kTicks; ++tick) {
    fairground.play(tick);
    world.step();
    trace.note(world.hash());
    for (const Event& event : world.take_report().events) {
      trace.note(static_cast<std::uint64_t>(event.kind), event.a, event.b, event.point,
                 event.normal, event.impulse);
    }
    const float x = static_cast<float>(tick % 121) / 2 - 30;
    note_queries(world, x, trace);
    note_maths(x, trace);
    std::printf("%d %016" PRIx64 "\n", tick + 1, trace.hash());
  }
}
