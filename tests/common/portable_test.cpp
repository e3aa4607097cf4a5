#include "common/math/portable.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "common/math/rotation.hpp"

namespace tickwire {
namespace {

template <class Real>
class Portable : public testing::Test {
 protected:
  using Limits = std::numeric_limits<Real>;

  Portable() {
    for (const Real edge :
         {Real{0}, Real{0.5}, Real{1}, Real{2}, Real{3}, Real{1.5},
          std::nextafter(Real{1}, Real{0}), std::nextafter(Real{1}, Real{2}),
          std::numbers::pi_v<Real>, Limits::denorm_min(), Limits::min(), Limits::max(),
          std::log(Limits::max()), Limits::infinity(), Limits::quiet_NaN()}) {
      edges_.insert(edges_.end(), {edge, -edge});
    }
  }

  // Arguments come from everyday ranges, from beside 1 and multiples of pi/2, and from all sizes.
  Real draw() {
    const long double unit = std::uniform_real_distribution<long double>(-1, 1)(random_);
    switch (random_() % 6) {
      case 0:
        return unit;
      case 1:
        return unit * 10;
      case 2:
        return unit * 800;
      case 3:
        return 1 + std::ldexp(unit, -static_cast<int>(random_() % Limits::digits));
      case 4:
        return std::round(unit * 1e4L) * std::numbers::pi_v<long double> / 2;
      default:
        return std::ldexp(unit, Limits::max_exponent - static_cast<int>(random_() % kExponents));
    }
  }

  static bool is_close(Real ours, long double truth) {
    const Real nearest = truth;
    if (std::isnan(nearest))
      return std::isnan(ours) && (!std::signbit(ours) || std::signbit(truth));
    if (std::signbit(ours) != std::signbit(nearest)) return false;
    if (ours == nearest) return true;
    const Real size = std::abs(nearest);
    // A subnormal result is rounded twice.
    if (size < Limits::min()) return std::abs(ours - truth) < Limits::denorm_min();
    return std::abs(ours - truth) < 0.55L * (std::nextafter(size, Limits::infinity()) - size);
  }

  template <class Ours, class Truth>
  void compare(const char* name, Ours ours, Truth truth) {
    std::vector<std::pair<Real, Real>> cases;
    for (const Real x : edges_) {
      for (const Real y : edges_) cases.emplace_back(x, y);
    }
    for (int i = 0; i < 20'000; ++i) cases.push_back({draw(), draw()});
    for (const auto& [x, y] : cases) {
      ASSERT_TRUE(is_close(ours(x, y), truth(x, y)))
          << std::hexfloat << name << '(' << x << ", " << y << ") is " << ours(x, y) << ", not "
          << static_cast<Real>(truth(x, y));
    }
  }

 private:
  static constexpr int kExponents = 2 * Limits::max_exponent + Limits::digits;

  std::vector<Real> edges_;
  std::mt19937_64 random_{1};
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Portable, Reals);

#define COMPARE(function, ...)                                                                   \
  this->compare(                                                                                 \
      #function,                                                                                 \
      [](TypeParam x, [[maybe_unused]] TypeParam y) { return portable::function(__VA_ARGS__); }, \
      [](long double x, [[maybe_unused]] long double y) { return std::function(__VA_ARGS__); })

TYPED_TEST(Portable, AgreesWithTheLongDoubleLibrary) {
  COMPARE(sin, x);
  COMPARE(cos, x);
  COMPARE(tan, x);
  COMPARE(asin, x);
  COMPARE(acos, x);
  COMPARE(atan, x);
  COMPARE(atan2, x, y);
  COMPARE(exp, x);
  COMPARE(expm1, x);
  COMPARE(log, x);
  COMPARE(pow, x, y);
  COMPARE(hypot, x, y);
  this->compare(
      "log", [](TypeParam x, TypeParam base) { return portable::log(x, base); },
      [](long double x, long double base) { return std::log(x) / std::log(base); });
}

TYPED_TEST(Portable, IsExactWhereTheResultCanBeRepresented) {
  using Real = TypeParam;
  const Real whole_numbers_end = 2 / std::numeric_limits<Real>::epsilon();
  for (Real base = 2; base < 200; ++base) {
    Real exponent = 1;
    for (Real power = base; power < whole_numbers_end; power *= base, ++exponent) {
      ASSERT_EQ(portable::pow(base, exponent), power);
      ASSERT_EQ(portable::log(power, base), exponent);
    }
    ASSERT_EQ(portable::pow(base * base, Real{0.5}), base);
    ASSERT_EQ(portable::pow(-base, Real{3}), -base * base * base);
    ASSERT_EQ(portable::hypot(3 * base, 4 * base), 5 * base);
  }
  using Limits = std::numeric_limits<Real>;
  for (int i = Limits::min_exponent - Limits::digits; i < Limits::max_exponent; ++i) {
    ASSERT_EQ(portable::pow(Real{2}, static_cast<Real>(i)), std::ldexp(Real{1}, i));
    ASSERT_EQ(portable::log(std::ldexp(Real{1}, i), Real{2}), i);
  }
  EXPECT_EQ(portable::acos(Real{-1}), std::numbers::pi_v<Real>);
  EXPECT_EQ(portable::atan(Real{1}) * 4, std::numbers::pi_v<Real>);
}

TEST(PortableSine, IsRightAtTheDoubleNearestToAQuarterTurn) {
  const double hardest = std::ldexp(6381956970095103.0, 797);
  EXPECT_EQ(portable::cos(hardest),
            static_cast<double>(std::cos(static_cast<long double>(hardest))));
}

TEST(PortableSlerp, TurnsSteadilyTheShorterWayRound) {
  const Vec3 axis = glm::normalize(Vec3{1, 2, 3});
  const Quat from = glm::angleAxis(0.7F, Vec3{0, 1, 0});
  for (const float angle : {0.F, 1e-6F, 0.01F, 1.F, 3.F}) {
    for (const float sign : {1.F, -1.F}) {
      const Quat to = portable::angle_axis(angle, axis) * from * sign;
      const Quat expected = glm::angleAxis(angle * 0.3F, axis) * from;
      EXPECT_LT(glm::length(portable::slerp(from, to, 0.3F) + -expected), 1e-6F) << angle;
    }
  }
}

}  // namespace
}  // namespace tickwire
