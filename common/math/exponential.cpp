#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "common/math/double_double.hpp"
#include "common/math/portable.hpp"

namespace tickwire::portable {
namespace {

constexpr DoubleDouble kLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

// Beyond this argument, exp has overflowed or vanished.
constexpr double kExpRange = 750;

// This is (e^x - 1) / x.
constexpr Series<15> kExpm1OverX([](double i, DoubleDouble before) { return before / (i + 1); });
// This is atanh(x) / x, in powers of x squared.
constexpr Series<14> kAtanhOverX([](double i, DoubleDouble) {
  return DoubleDouble(1) / (2 * i + 1);
});

/// Holds e^x as (1 + excess) * 2^exponent.
template <class Number>
struct Exponential {
  Number excess;
  int exponent;

  explicit Exponential(Number x) {
    const double doublings = std::floor(static_cast<double>(x) * std::numbers::log2e + 0.5);
    const Number rest = x - static_cast<Number>(kLn2) * doublings;
    excess = rest * kExpm1OverX(rest);
    exponent = static_cast<int>(doublings);
  }

  /// Returns e^x - less * 2^exponent.
  template <class Real>
  [[nodiscard]] Real value(double less = 0) const {
    const Number mantissa = Number(1) - less + excess;
    return static_cast<Real>(std::ldexp(static_cast<double>(mantissa), exponent));
  }
};

template <class Real>
Real exp_of(Real x) {
  if (std::isnan(x)) return x;
  return Exponential<Precise<Real>>(std::clamp<double>(x, -kExpRange, kExpRange))
      .template value<Real>();
}

template <class Real>
Real expm1_of(Real x) {
  if (std::isnan(x) || x == 0) return x;
  // Far from zero, one of the two terms is lost in the other's rounding.
  if (std::abs(x) > 50) return exp_of(x) - 1;
  const Exponential<Precise<Real>> power(x);
  return power.template value<Real>(std::ldexp(1.0, -power.exponent));
}

bool has_finite_log(double x) { return x > 0 && std::isfinite(x); }

template <class Number>
Number finite_log(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const Number ratio = Number(mantissa - 1) / (Number(mantissa) + 1);
  return static_cast<Number>(kLn2) * exponent + ratio * kAtanhOverX(ratio * ratio) * 2;
}

template <class Real>
Real log_of(Real x) {
  if (has_finite_log(x)) return rounded<Real>(finite_log<Precise<Real>>(x));
  if (x == 0) return -std::numeric_limits<Real>::infinity();
  return x < 0 ? std::numeric_limits<Real>::quiet_NaN() : x;
}

template <class Real>
Real log_of(Real x, Real base) {
  if (has_finite_log(x) && has_finite_log(base) && base != 1) {
    return rounded<Real>(finite_log<Precise<Real>>(x) / finite_log<Precise<Real>>(base));
  }
  // Processors disagree on the sign of a NaN that they make.
  const Real quotient = log_of(x) / log_of(base);
  return std::isnan(quotient) ? std::numeric_limits<Real>::quiet_NaN() : quotient;
}

template <class Real>
Real pow_of(Real x, Real y) {
  if (y == 0 || x == 1) return 1;
  const bool has_no_real_root = x < 0 && std::isfinite(x) && y != std::floor(y);
  if (std::isnan(x) || std::isnan(y) || has_no_real_root) {
    return std::numeric_limits<Real>::quiet_NaN();
  }
  const Real sign = std::signbit(x) && std::abs(std::fmod(y, Real{2})) == 1 ? -1 : 1;
  const Real size = std::abs(x);
  if (size == 1) return sign;

  if (has_finite_log(size)) {
    const auto logarithm = finite_log<Precise<Real>>(size);
    if (std::abs(static_cast<double>(logarithm) * y) < kExpRange) {
      return sign * Exponential(logarithm * y).template value<Real>();
    }
  }
  return sign * ((size > 1) == (y > 0) ? std::numeric_limits<Real>::infinity() : 0);
}

template <class Real>
Real hypot_of(Real x, Real y) {
  if (std::isinf(x) || std::isinf(y)) return std::numeric_limits<Real>::infinity();
  if (std::isnan(x) || std::isnan(y)) return std::numeric_limits<Real>::quiet_NaN();
  // Scaling keeps the squares in range.
  const double larger = std::max(std::abs(x), std::abs(y));
  const double scale = larger > 0x1p400 ? 0x1p-600 : larger < 0x1p-400 ? 0x1p600 : 1;
  const Precise<Real> a = x * scale;
  const Precise<Real> b = y * scale;
  return static_cast<Real>(static_cast<double>(square_root(a * a + b * b)) / scale);
}

}  // namespace

double exp(double x) { return exp_of(x); }
double expm1(double x) { return expm1_of(x); }
double log(double x) { return log_of(x); }
double log(double x, double base) { return log_of(x, base); }
double pow(double x, double y) { return pow_of(x, y); }
double hypot(double x, double y) { return hypot_of(x, y); }

float exp(float x) { return exp_of(x); }
float expm1(float x) { return expm1_of(x); }
float log(float x) { return log_of(x); }
float log(float x, float base) { return log_of(x, base); }
float pow(float x, float y) { return pow_of(x, y); }
float hypot(float x, float y) { return hypot_of(x, y); }

}  // namespace tickwire::portable
