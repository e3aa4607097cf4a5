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
    const auto box_of_a = [&] { return a.bounds(glide_b.frame.inverseTimes(glide_a.frame)); };
    visit_near(
        b, glide_b, box_of_a, a.core_radius, glide_a, margin, pieces_b_,
        [&](const Traveller& of_b) {
          const auto box_of_b = [&] {
            return Placed{of_b.convex, glide_a.frame.inverseTimes(of_b.glide.frame)}.bounds();
          };
          visit_near(a, glide_a, box_of_b, of_b.convex.core_radius, of_b.glide, margin, pieces_a_,
                     [&](const Traveller& of_a) { visit(of_a, of_b); });
        });
  }

  /// The gap between two colliders at rest, or `enough` if it is no less.
  float least_gap(const Collider& a, const Frame& frame_a, const Collider& b, const Frame& frame_b,
                  float enough);

 private:
  static Glide glide_of(const Piece& piece, const Glide& whole) {
    return {whole.frame * piece.frame, whole.centre, whole.move};
  }

  /// Visits the pieces of `host` near a guest, whose `box()` is in the host's frame.
  template <typename Box, typename Visitor>
  static void visit_near(const Collider& host, const Glide& host_glide, const Box& box,
                         float core_radius, const Glide& guest, float margin,
                         std::vector<Piece>& pieces, const Visitor& visit) {
    if (!host.is_convex()) find_near(host, host_glide, box(), core_radius, guest, margin, pieces);
    for (const Piece& piece :
         host.is_convex() ? std::span(&host.parts()[0].piece, 1) : std::span<const Piece>(pieces)) {
      visit(Traveller{piece.convex, glide_of(piece, host_glide)});
    }
  }

  static void find_near(const Collider& host, const Glide& host_glide, const Bounds& box,
                        float core_radius, const Glide& guest, float margin,
                        std::vector<Piece>& pieces);

  std::vector<Piece> pieces_a_;
  std::vector<Piece> pieces_b_;
};

/// The most that turning moves a point at this distance from the centre.
inline float swing(float angle, float arm) { return std::min(angle, 2.F) * arm; }
inline float swing(const Vector& turn, float arm) { return swing(turn.length(), arm); }

}  // namespace tickwire::physics
