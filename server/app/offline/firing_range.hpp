#pragma once

#include <optional>

#include "physics/api/definitions.hpp"

namespace tickwire::cli {

/// Starts that are spread over one tick's travel.
inline constexpr int kPhases = 20;

/// A ray that meets a shape, in the shape's own frame.
struct LineOfFire {
  int axis = 0;  // It runs down this axis.
  Vec3 point{0};
};

/// The most head-on of a few lines, the shape's thin direction first. A sparse shape may have none.
std::optional<LineOfFire> find_line_of_fire(const physics::Shape& target);

/// Fires one body at another, alone and without gravity, once at each phase. Both are held to the
/// line, so that the shot cannot get behind the target by glancing off it. The range has the tick
/// rate and the solver of `like`.
int count_passes(physics::BodyDef shot, float speed, physics::BodyDef target,
                 const LineOfFire& line, const physics::WorldDef& like);

}  // namespace tickwire::cli
