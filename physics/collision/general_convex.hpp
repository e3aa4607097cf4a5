#pragma once

#include "physics/collision/separation.hpp"

namespace tickwire::physics {

/// For any two pieces: tries their likeliest faces, then improves on those with Bullet's GJK.
Separation separate_any(const Placed& a, const Placed& b, float enough);

}  // namespace tickwire::physics
