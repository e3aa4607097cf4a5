#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <type_traits>

namespace tickwire::portable {

/// A number of about 106 bits, as the unevaluated sum of two doubles. The arithmetic is Dekker's,
/// which needs no fused multiply-add. A product's factors must be below 2^995.
struct DoubleDouble {
  double high = 0;
  double low = 0;

  constexpr DoubleDouble(double value = 0, double rest = 0) : high(value), low(rest) {}
  constexpr explicit operator double() const { return high; }

  friend constexpr DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }
  friend constexpr DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }
  friend constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
  }
  friend constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble product = exact_product(a.high, b.high);
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
  }
  friend constexpr DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
    const double estimate = a.high / b.high;
    return exact_sum(estimate, (a - b * estimate).high / b.high);
  }

 private:
  static constexpr DoubleDouble exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return {sum, (a - (sum - from_b)) + (b - from_b)};
  }

  /// Splits a number into halves of 26 bits, whose products need no rounding.
  static constexpr DoubleDouble halves(double a) {
    const double spread = a * (0x1p27 + 1);
    const double upper = spread - (spread - a);
    return {upper, a - upper};
  }

  static constexpr DoubleDouble exact_product(double a, double b) {
    const DoubleDouble x = halves(a);
    const DoubleDouble y = halves(b);
    const double product = a * b;
    return {product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
  }
};

/// The type in which a result is worked out, so that only its final rounding matters.
template <class Real>
using Precise = std::conditional_t<std::is_same_v<Real, float>, double, DoubleDouble>;

template <class Real, class Number>
Real rounded(Number value) {
  return static_cast<Real>(static_cast<double>(value));
}

inline double square_root(double x) { return std::sqrt(x); }

inline DoubleDouble square_root(DoubleDouble x) {
  const DoubleDouble estimate = std::sqrt(x.high);
  return x.high == 0 ? x : estimate + (x - estimate * estimate).high / (2 * estimate.high);
}

/// A power series, by its coefficients from the constant one up.
template <std::size_t kTerms>
class Series {
 public:
  /// `next` makes each coefficient from its index and the one before. The first is 1.
  template <class Next>
  constexpr explicit Series(Next next) {
    coefficients_[0] = 1;
    for (std::size_t i = 1; i < kTerms; ++i) {
      coefficients_[i] = next(static_cast<double>(i), coefficients_[i - 1]);
    }
  }

  template <class Number>
  Number operator()(Number x) const {
    double tail = 0;
    for (std::size_t i = kTerms; i-- > kLeading;) {
      tail = tail * static_cast<double>(x) + coefficients_[i].high;
    }
    Number sum = tail;
    for (std::size_t i = kLeading; i-- > 0;) sum = sum * x + static_cast<Number>(coefficients_[i]);
    return sum;
  }

 private:
  // The terms after these are so small that plain doubles hold all of them that matters.
  static constexpr std::size_t kLeading = 3;

  std::array<DoubleDouble, kTerms> coefficients_;
};

}  // namespace tickwire::portable
