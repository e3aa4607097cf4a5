#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "common/math/double_double.hpp"
#include "common/math/portable.hpp"

namespace tickwire::portable {
namespace {

constexpr DoubleDouble kQuarterTurn{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// These are the bits of 2/pi, after a word of zeros for its whole part.
constexpr std::array<std::uint64_t, 20> kTwoOverPi{
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
    0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};

// These are the arctangents of 0, 1/4, 2/4, 3/4 and 1.
constexpr std::array<DoubleDouble, 5> kAtanOfQuarters{
    {{0, 0},
     {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
     {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
     {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
     {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};

// These three are in powers of x squared.
constexpr Series<10> kSinOverX([](double i, DoubleDouble before) {
  return -before / (2 * i * (2 * i + 1));
});
constexpr Series<10> kCos([](double i, DoubleDouble before) {
  return -before / (2 * i * (2 * i - 1));
});
constexpr Series<10> kAtanOverX([](double i, DoubleDouble before) {
  return -before * (2 * i - 1) / (2 * i + 1);
});

/// An angle as whole quarter turns and a rest of at most an eighth of a turn either way.
template <class Number>
class ReducedAngle {
 public:
  /// This is Payne and Hanek's method. It multiplies in integers by only those bits of 2/pi that
  /// bear on the last turn, so it is as exact for 1e300 as for 1.
  explicit ReducedAngle(double size) : rest_(size) {
    if (size <= kQuarterTurn.high / 2) return;
    int exponent = 0;
    const auto mantissa = static_cast<std::uint64_t>(std::frexp(size, &exponent) * 0x1p53);
    const auto times_word = [&](int word) {
      const auto first_bit = static_cast<unsigned>(exponent + 9 + 64 * word);
      const __uint128_t pair =
          __uint128_t{kTwoOverPi[first_bit / 64]} << 64 | kTwoOverPi[first_bit / 64 + 1];
      return (pair << first_bit % 64 >> 64) * mantissa;
    };
    // A whole turn is 2^128 here, so whole turns overflow and are gone.
    const __uint128_t turn = (times_word(0) << 64) + times_word(1) + (times_word(2) >> 64);
    quarters_ = static_cast<unsigned>((turn + (__uint128_t{1} << 125)) >> 126);

    const __uint128_t fraction = turn << 2;
    const auto upper = static_cast<std::int64_t>(fraction >> 64);
    const auto lower = static_cast<std::uint64_t>(fraction);
    rest_ = (Number(static_cast<double>(upper >> 11) * 0x1p-53) +
             static_cast<double>(upper & 0x7FF) * 0x1p-64 +
             static_cast<double>(lower >> 11) * 0x1p-117 +
             static_cast<double>(lower & 0x7FF) * 0x1p-128) *
            static_cast<Number>(kQuarterTurn);
  }

  [[nodiscard]] Number sin() const { return sine_at(quarters_); }
  [[nodiscard]] Number cos() const { return sine_at(quarters_ + 1); }

 private:
  [[nodiscard]] Number sine_at(unsigned quarters) const {
    const Number value = quarters % 2 == 0 ? rest_ * kSinOverX(rest_ * rest_) : kCos(rest_ * rest_);
    return quarters % 4 < 2 ? value : -value;
  }

  Number rest_;
  unsigned quarters_ = 0;
};

template <class Real>
Real sin_of(Real x) {
  if (!std::isfinite(x)) return std::numeric_limits<Real>::quiet_NaN();
  const Real value = rounded<Real>(ReducedAngle<Precise<Real>>(std::abs(x)).sin());
  return std::signbit(x) ? -value : value;
}

template <class Real>
Real cos_of(Real x) {
  if (!std::isfinite(x)) return std::numeric_limits<Real>::quiet_NaN();
  return rounded<Real>(ReducedAngle<Precise<Real>>(std::abs(x)).cos());
}

template <class Real>
Real tan_of(Real x) {
  if (!std::isfinite(x)) return std::numeric_limits<Real>::quiet_NaN();
  const ReducedAngle<Precise<Real>> angle(std::abs(x));
  const Real value = rounded<Real>(angle.sin() / angle.cos());
  return std::signbit(x) ? -value : value;
}

/// Returns the arctangent of a slope from 0 to 1, starting from that of the nearest quarter.
template <class Number>
Number gentle_atan(Number slope) {
  const double quarters = std::floor(static_cast<double>(slope) * 4 + 0.5);
  const Number rest = (slope - quarters / 4) / (slope * (quarters / 4) + 1);
  return static_cast<Number>(kAtanOfQuarters[static_cast<std::size_t>(quarters)]) +
         rest * kAtanOverX(rest * rest);
}

/// Returns the angle, from 0 to pi, of a direction that is given by the sizes of its two parts.
template <class Number>
Number angle_of(Number rise, Number run, bool leftward) {
  const auto quarter_turn = static_cast<Number>(kQuarterTurn);
  const Number angle = static_cast<double>(rise) <= static_cast<double>(run)
                           ? gentle_atan(rise / run)
                           : quarter_turn - gentle_atan(run / rise);
  return leftward ? quarter_turn * 2 - angle : angle;
}

template <class Real>
Real atan2_of(Real y, Real x) {
  if (std::isnan(x) || std::isnan(y)) return std::numeric_limits<Real>::quiet_NaN();
  // So small an angle equals its slope.
  if (std::abs(y) < x * 0x1p-100) return y / x;
  double rise = std::abs(y);
  double run = std::abs(x);
  const double larger = std::max(rise, run);
  if (std::isinf(larger)) {
    rise = std::isinf(rise) ? 1 : 0;
    run = std::isinf(run) ? 1 : 0;
  } else if (larger == 0) {
    run = 1;
  } else {
    // Scaling keeps the division's products, and their rounding errors, in range.
    const double scale = larger > 0x1p900 ? 0x1p-200 : larger < 0x1p100 ? 0x1p200 : 1;
    rise *= scale;
    run *= scale;
  }
  return std::copysign(rounded<Real>(angle_of<Precise<Real>>(rise, run, std::signbit(x))), y);
}

/// Returns the other leg of a right triangle whose hypotenuse is 1.
template <class Number>
Number other_leg(Number leg) {
  return square_root((1 - leg) * (1 + leg));
}

template <class Real>
Real asin_of(Real x) {
  if (!(std::abs(x) <= 1)) return std::numeric_limits<Real>::quiet_NaN();
  const Precise<Real> rise = std::abs(x);
  return std::copysign(rounded<Real>(angle_of(rise, other_leg(rise), false)), x);
}

template <class Real>
Real acos_of(Real x) {
  if (!(std::abs(x) <= 1)) return std::numeric_limits<Real>::quiet_NaN();
  const Precise<Real> run = std::abs(x);
  return rounded<Real>(angle_of(other_leg(run), run, x < 0));
}

}  // namespace

double sin(double x) { return sin_of(x); }
double cos(double x) { return cos_of(x); }
double tan(double x) { return tan_of(x); }
double asin(double x) { return asin_of(x); }
double acos(double x) { return acos_of(x); }
double atan(double x) { return atan2_of(x, 1.0); }
double atan2(double y, double x) { return atan2_of(y, x); }

float sin(float x) { return sin_of(x); }
float cos(float x) { return cos_of(x); }
float tan(float x) { return tan_of(x); }
float asin(float x) { return asin_of(x); }
float acos(float x) { return acos_of(x); }
float atan(float x) { return atan2_of(x, 1.0F); }
float atan2(float y, float x) { return atan2_of(y, x); }

}  // namespace tickwire::portable
