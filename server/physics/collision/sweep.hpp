#pragma once

#include <optional>
#include <vector>

#include "physics/collision/separation.hpp"
#include "physics/geometry/collider.hpp"

namespace tickwire::physics {

/// Steady motion from time 0 to time 1: a shift of the centre and a turn about it.
struct Glide {
  Frame frame = Frame::getIdentity();  // At time 0.
  Vector centre = zero();
  Twist move;

  [[nodiscard]] Vector centre_at(float time) const { return centre + move.linear * time; }
  [[nodiscard]] Frame frame_at(float time) const;
};

/// A convex piece on its way.
struct Traveller {
  const Convex& convex;
  const Glide& glide;

  [[nodiscard]] Placed start() const { return {convex, glide.frame}; }
};

/// The most by which the gap along a normal can shrink in unit time.
float closing_bound(const Traveller& a, const Traveller& b, const Vector& normal);

struct Touch {
  float time;
  Separation separation;
};

struct TouchSearch {
  float gap;        // To look for; negative for an overlap.
  float tolerance;  // A gap this much wider will do.
  float horizon = 1;
  float slack = 0;  // How much deeper a turning piece may get unseen, for the sake of speed.
};

/// Conservative advancement from the separation at time 0: without slack it may stop early, but
/// never late.
std::optional<Touch> first_touch(const Traveller& a, const Traveller& b, const Separation& start,
                                 const TouchSearch& search);

/// Lists the pieces of two colliders that may come near each other. It keeps its buffers.
class PieceMatcher {
 public:
  /// Calls `visit(mover_a, mover_b)`. Of the two, only `a` may hold triangles.
  template <typename Visitor>
  void match(const Collider& a, const Glide& glide_a, const Collider& b, const Glide& glide_b,
             float margin, const Visitor& visit) {
    if (a.sole_convex() != nullptr && b.sole_convex() != nullptr) {
      return visit(Traveller{*a.sole_convex(), glide_a}, Traveller{*b.sole_convex(), glide_b});
    }
    find_near(b, glide_b, a.bounds(glide_b.frame.inverseTimes(glide_a.frame)), a.core_radius,
              glide_a, margin, pieces_b_);
    for (const Piece& piece_b : pieces_b_) {
      const Glide of_b = glide_of(piece_b, glide_b);
      const Frame seen_from_a = glide_a.frame.inverseTimes(of_b.frame);
      find_near(a, glide_a, Placed{piece_b.convex, seen_from_a}.bounds(),
                piece_b.convex.core_radius, of_b, margin, pieces_a_);
      for (const Piece& piece_a : pieces_a_) {
        const Glide of_a = glide_of(piece_a, glide_a);
        visit(Traveller{piece_a.convex, of_a}, Traveller{piece_b.convex, of_b});
      }
    }
  }

  /// The gap between two colliders at rest, or `enough` if it is no less.
  float least_gap(const Collider& a, const Frame& frame_a, const Collider& b, const Frame& frame_b,
                  float enough);

 private:
  static Glide glide_of(const Piece& piece, const Glide& whole) {
    return {whole.frame * piece.frame, whole.centre, whole.move};
  }

  /// The pieces of `host` near a visitor, whose box is given in the host's frame.
  static void find_near(const Collider& host, const Glide& host_glide, const Bounds& box,
                        float core_radius, const Glide& visitor, float margin,
                        std::vector<Piece>& pieces);

  std::vector<Piece> pieces_a_;
  std::vector<Piece> pieces_b_;
};

/// The most that turning moves a point at this distance from the centre.
inline float swing(float angle, float arm) { return std::min(angle, 2.F) * arm; }
inline float swing(const Vector& turn, float arm) { return swing(turn.length(), arm); }

}  // namespace tickwire::physics
