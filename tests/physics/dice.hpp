#pragma once

#include <cstdlib>
#include <random>

#include "tests/physics/lab.hpp"

namespace tickwire::physics {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  float between(float low, float high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  float scale(float low, float high) { return low * std::pow(high / low, between(0, 1)); }
  int below(int limit) { return static_cast<int>(engine_() % limit); }
  Vec3 vector() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
  Quat rotation() { return glm::angleAxis(between(0, 6.28F), glm::normalize(vector())); }
  Shape solid(float size) { return solids(size)[engine_() % 6].shape; }

 private:
  std::mt19937 engine_;
};

/// TICKWIRE_SEEDS=100 runs a hundred times as many.
inline void for_seeds(int count, const std::function<void(Dice&)>& check) {
  const char* factor = std::getenv("TICKWIRE_SEEDS");
  for (int seed = 0; seed < count * (factor != nullptr ? std::stoi(factor) : 1); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    check(dice);
  }
}

}  // namespace tickwire::physics
