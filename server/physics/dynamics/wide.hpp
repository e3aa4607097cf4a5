#pragma once

#include <array>
#include <cmath>

#include "physics/geometry/math.hpp"

// Eight numbers at a time, in the compiler's vector types. The lane count is fixed and only
// exactly rounded operations are used, so that every instruction set gives the same bits.
namespace tickwire::physics {

inline constexpr int kLanes = 8;

using Wide [[gnu::vector_size(kLanes * sizeof(float)), gnu::aligned(32)]] = float;
using Mask [[gnu::vector_size(kLanes * sizeof(int)), gnu::aligned(32)]] = int;

inline Wide widen(float value) { return Wide{} + value; }
inline Wide lesser(Wide a, Wide b) { return a < b ? a : b; }
inline Wide greater(Wide a, Wide b) { return a > b ? a : b; }
inline Wide magnitude(Wide a) { return greater(a, -a); }
inline Wide inverse_or_zero(Wide a) { return a > 0 ? 1 / a : Wide{}; }

inline Wide root(Wide a) {
  Wide result;
  for (int lane = 0; lane < kLanes; ++lane) result[lane] = std::sqrt(a[lane]);
  return result;
}

inline bool any(Mask mask) {
  int all = 0;
  for (int lane = 0; lane < kLanes; ++lane) all |= mask[lane];
  return all != 0;
}

struct WideVector {
  Wide x, y, z;

  [[nodiscard]] Wide dot(const WideVector& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] WideVector cross(const WideVector& v) const {
    return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
  }
  [[nodiscard]] WideVector across(const WideVector& unit) const { return *this - unit * dot(unit); }
  [[nodiscard]] WideVector at_most(Wide length) const {
    const Wide length2 = dot(*this);
    return *this * (length2 > length * length ? length / root(length2) : widen(1));
  }

  WideVector operator+(const WideVector& v) const { return {x + v.x, y + v.y, z + v.z}; }
  WideVector operator-(const WideVector& v) const { return {x - v.x, y - v.y, z - v.z}; }
  WideVector operator*(const WideVector& v) const { return {x * v.x, y * v.y, z * v.z}; }
  WideVector operator*(Wide factor) const { return {x * factor, y * factor, z * factor}; }
  WideVector& operator+=(const WideVector& v) { return *this = *this + v; }
  WideVector& operator-=(const WideVector& v) { return *this = *this - v; }
};

struct WideSymmetric {
  WideVector diagonal;
  WideVector others;  // yz, xz, xy: each is the entry that does not involve its own axis.

  WideVector operator*(const WideVector& v) const {
    return {diagonal.x * v.x + others.z * v.y + others.y * v.z,
            others.z * v.x + diagonal.y * v.y + others.x * v.z,
            others.y * v.x + others.x * v.y + diagonal.z * v.z};
  }
};

struct WideTwist {
  WideVector linear;
  WideVector angular;
};

namespace detail {

/// Transposes both halves of four rows, each as a 4 by 4 matrix.
inline void transpose(Wide& a, Wide& b, Wide& c, Wide& d) {
  const Wide ab_low = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
  const Wide ab_high = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  const Wide cd_low = __builtin_shufflevector(c, d, 0, 8, 1, 9, 4, 12, 5, 13);
  const Wide cd_high = __builtin_shufflevector(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
  a = __builtin_shufflevector(ab_low, cd_low, 0, 1, 8, 9, 4, 5, 12, 13);
  b = __builtin_shufflevector(ab_low, cd_low, 2, 3, 10, 11, 6, 7, 14, 15);
  c = __builtin_shufflevector(ab_high, cd_high, 0, 1, 8, 9, 4, 5, 12, 13);
  d = __builtin_shufflevector(ab_high, cd_high, 2, 3, 10, 11, 6, 7, 14, 15);
}

inline Wide load(const Vector& low, const Vector& high) {
  return __builtin_shufflevector(quad(low), quad(high), 0, 1, 2, 3, 4, 5, 6, 7);
}

inline void store(Wide row, Vector& low, Vector& high) {
  low = from_quad(__builtin_shufflevector(row, row, 0, 1, 2, 3));
  high = from_quad(__builtin_shufflevector(row, row, 4, 5, 6, 7));
}

}  // namespace detail

/// Reads the vector `at(lane)` into each lane.
template <typename At>
WideVector gather(const At& at) {
  Wide x = detail::load(at(0), at(4));
  Wide y = detail::load(at(1), at(5));
  Wide z = detail::load(at(2), at(6));
  Wide unused = detail::load(at(3), at(7));
  detail::transpose(x, y, z, unused);
  return {x, y, z};
}

template <typename At>
void scatter(WideVector v, const At& at) {
  Wide unused{};
  detail::transpose(v.x, v.y, v.z, unused);
  detail::store(v.x, at(0), at(4));
  detail::store(v.y, at(1), at(5));
  detail::store(v.z, at(2), at(6));
  detail::store(unused, at(3), at(7));
}

/// Reads the number `at(lane)` into each lane.
template <typename At>
Wide collect(const At& at) {
  return Wide{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
}

}  // namespace tickwire::physics
