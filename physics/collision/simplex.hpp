#pragma once

#include <array>

#include "physics/geometry/quad.hpp"

namespace tickwire::physics {

/// A floor can be a million times the size of the gap above it, which floats have too few digits
/// for.
using Point = glm::dvec3;

inline Point to_point(Quad v) { return {v[0], v[1], v[2]}; }
inline Quad to_quad(const Point& p) {
  return Quad{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z), 0};
}

/// Up to four points of the Minkowski difference of two pieces, b less a.
class Simplex {
 public:
  struct Corner {
    Point point;
    Quad on_a;  // These two are each in their own piece's frame.
    Quad on_b;
  };

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const Corner& operator[](int index) const { return corners_[index]; }
  void add(const Corner& corner) { corners_[count_++] = corner; }

  /// Keeps only the corners around its point nearest to `query`, and returns the way to that point.
  /// That is zero if it encloses the query.
  Point reduce(const Point& query) {
    std::array<Point, 4> points;
    for (int i = 0; i < count_; ++i) points[i] = corners_[i].point - query;
    const Nearest nearest = count_ == 1   ? Nearest{points[0], 1, {0}, {1}}
                            : count_ == 2 ? on_segment(points, 0, 1)
                            : count_ == 3 ? on_triangle(points, 0, 1, 2)
                                          : on_tetrahedron(points);
    count_ = nearest.count;
    weights_ = nearest.weights;
    // The places ascend, so no corner is overwritten before it has moved.
    for (int i = 0; i < count_; ++i) corners_[i] = corners_[nearest.places[i]];
    return nearest.way;
  }

  /// The point of b that belongs to the last nearest point.
  [[nodiscard]] Quad witness_on_b() const {
    Quad sum{};
    for (int i = 0; i < count_; ++i) sum += corners_[i].on_b * static_cast<float>(weights_[i]);
    return sum;
  }

 private:
  using Points = std::array<Point, 4>;

  struct Nearest {
    Point way;
    int count;
    std::array<int, 3> places;
    std::array<double, 3> weights;
  };

  static void keep_nearer(Nearest& best, const Nearest& other) {
    if (best.count == 0 || glm::dot(other.way, other.way) < glm::dot(best.way, best.way))
      best = other;
  }

  static Nearest on_segment(const Points& points, int a, int b) {
    const Point edge = points[b] - points[a];
    const double along = -glm::dot(points[a], edge);
    const double length2 = glm::dot(edge, edge);
    if (along <= 0) return {points[a], 1, {a}, {1}};
    if (along >= length2) return {points[b], 1, {b}, {1}};
    const double share = along / length2;
    return {points[a] + edge * share, 2, {a, b}, {1 - share, share}};
  }

  static Nearest on_triangle(const Points& points, int a, int b, int c) {
    const Point to_b = points[b] - points[a];
    const Point to_c = points[c] - points[a];
    const Point normal = glm::cross(to_b, to_c);
    const Point sideways = glm::cross(points[a], normal);
    const double area2 = glm::dot(normal, normal);
    const double of_b = glm::dot(to_c, sideways);
    const double of_c = -glm::dot(to_b, sideways);
    const double of_a = area2 - of_b - of_c;
    const bool is_line = area2 <= 1e-20 * glm::dot(to_b, to_b) * glm::dot(to_c, to_c);
    if (of_a > 0 && of_b > 0 && of_c > 0 && !is_line) {
      const double scale = 1 / area2;
      return {normal * (glm::dot(normal, points[a]) * scale),
              3,
              {a, b, c},
              {of_a * scale, of_b * scale, of_c * scale}};
    }
    Nearest best{};
    if (!(of_a > 0) || is_line) best = on_segment(points, b, c);
    if (!(of_b > 0) || is_line) keep_nearer(best, on_segment(points, a, c));
    if (!(of_c > 0) || is_line) keep_nearer(best, on_segment(points, a, b));
    return best;
  }

  /// The last point is the newest, so the nearest face is one of its three.
  static Nearest on_tetrahedron(const Points& points) {
    const Point base = glm::cross(points[1], points[2]);
    const Point turned = glm::cross(points[3], points[0]);
    const std::array weights{glm::dot(points[3], base), -glm::dot(points[2], turned),
                             glm::dot(points[1], turned)};
    const double volume = weights[0] + weights[1] + weights[2] - glm::dot(points[0], base);
    Nearest best{};
    for (int opposite = 0; opposite < 3; ++opposite) {
      if (weights[opposite] * volume > 0) continue;
      keep_nearer(best, on_triangle(points, opposite == 0 ? 1 : 0, opposite == 2 ? 1 : 2, 3));
    }
    return best.count > 0 ? best : Nearest{Point(0), 1, {3}, {1}};
  }

  std::array<Corner, 4> corners_;
  std::array<double, 3> weights_{};
  int count_ = 0;
};

}  // namespace tickwire::physics
