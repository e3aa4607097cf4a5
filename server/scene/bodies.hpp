#pragma once

#include <optional>

#include "physics/api/definitions.hpp"
#include "proto/scene.pb.h"

/// These check messages and turn them into the world's definitions. They throw InputError.
namespace tickwire {

physics::WorldDef read_world(const pb::Scene& scene, int tick_rate);

/// Checks every field but the shape and the path. The body's prefab must be filled in already.
physics::BodyDef read_body(const pb::Body& body, physics::Shape shape);
/// The part of read_body that needs no shape.
physics::Properties read_properties(const pb::Body& body);
/// Gives each property that the body leaves out the value that it has by default.
void fill_in_defaults(pb::Body& body, const physics::Properties& properties);
std::optional<physics::Path> read_path(const pb::Body& body);

/// Only the server says whose avatar a body is.
void refuse_player(const pb::Body& body);
/// Refuses a place from which a body would be removed at once.
void check_in_bounds(Vec3 position, physics::Motion motion, const physics::WorldDef& world);

}  // namespace tickwire
