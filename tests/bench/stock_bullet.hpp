#pragma once

#include <memory>

#include "common/body_state.hpp"
#include "proto/scene.pb.h"

namespace tickwire {

/// A scene of boxes, spheres and capsules in Bullet as it comes: the baseline for the step.
class StockBullet {
 public:
  explicit StockBullet(const pb::Scene& scene);
  ~StockBullet();

  static bool takes(const pb::Scene& scene);

  void step();
  /// Turns on Bullet's own remedy for tunnelling, for a ball.
  void sweep(int index, float radius);
  [[nodiscard]] Vec3 position(int index) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tickwire
