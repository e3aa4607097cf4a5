#pragma once

#include <string>
#include <vector>

#include "physics/api/definitions.hpp"

namespace tickwire::cli {

/// A body of a scene, or a prefab.
struct Specimen {
  std::string label;
  physics::BodyDef body;
  float speed = 0;  // At which to fire it.
  bool compound = false;
};

struct TunnellingReport {
  int shots = 0;
  float top_speed = 0;
  int kinds_left_out = 0;  // Each is slower for its thickness than all that were fired.
  std::vector<std::string> findings;
};

/// Fires the fastest of each kind of dynamic specimen at the thinnest ones that it collides with.
TunnellingReport test_tunnelling(std::vector<Specimen> specimens, const physics::WorldDef& world);

}  // namespace tickwire::cli
