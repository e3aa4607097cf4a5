#include "physics/collision/epa.hpp"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa3.h>

namespace tickwire::physics {
namespace {

/// A core as Bullet wants it. Its tolerances are absolute, so space is magnified to suit.
struct EpaCore {
  const Convex& convex;
  Frame frame;
  float scale;

  [[nodiscard]] const Frame& getWorldTransform() const { return frame; }
  [[nodiscard]] Vector getLocalSupportWithMargin(const Vector& direction) const {
    return from_quad(convex.support(quad(direction)) * scale);
  }
};

}  // namespace

std::optional<Quad> find_shallowest_direction(const Placed& a, const Placed& b, Quad guess) {
  const float scale = 20 / smaller_size(a.convex.inner_radius, b.convex.inner_radius);
  const EpaCore core_a{a.convex, Frame(a.frame.getBasis(), (a.centre() - b.centre()) * scale),
                       scale};
  const EpaCore core_b{b.convex, Frame(b.frame.getBasis()), scale};
  const Vector local_guess = from_quad(b.to_local(guess));
  btGjkEpaSolver3::sResults found;
  if (!btGjkEpaSolver3_Penetration(core_b, core_a, local_guess, found)) return std::nullopt;
  return quad(b.frame.getBasis() * direction_or(found.normal, local_guess));
}

}  // namespace tickwire::physics
