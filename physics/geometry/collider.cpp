#include "physics/geometry/collider.hpp"

#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btTriangleCallback.h>

namespace tickwire::physics {
namespace {

struct TriangleCollector final : btTriangleCallback {
  TriangleCollector(const Frame& part_frame, std::vector<Piece>& found)
      : frame(part_frame), pieces(found) {}

  void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
    const Vector first = corners[1] - corners[0];
    const Vector second = corners[2] - corners[0];
    const bool has_normal =
        first.cross(second).length2() > 1e-10F * first.length2() * second.length2();
    if (!has_normal) return;

    const Vector centre = (corners[0] + corners[1] + corners[2]) / 3;
    Piece& piece = pieces.emplace_back();
    piece.frame = Frame(frame.getBasis(), frame * centre);
    piece.convex.kind = Convex::Kind::kTriangle;
    for (int i = 0; i < 3; ++i) {
      piece.convex.triangle[i] = corners[i] - centre;
      piece.convex.half.setMax(piece.convex.triangle[i].absolute());
    }
    piece.convex.core_radius = piece.convex.half.length();
  }

  const Frame& frame;
  std::vector<Piece>& pieces;
};

void add_pieces(const Collider::Part& part, const Bounds& box, const Vector& travel,
                std::vector<Piece>& pieces) {
  if (part.surface == nullptr) {
    pieces.push_back(part.piece);
    return;
  }
  const Frame& frame = part.piece.frame;
  TriangleCollector collector(frame, pieces);
  part.surface->visit(box.placed(frame.inverse()), travel * frame.getBasis(), collector);
}

Bounds tight_bounds(const Placed& piece) {
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.min[axis] = piece.support(-Matrix::getIdentity()[axis])[axis];
    bounds.max[axis] = piece.support(Matrix::getIdentity()[axis])[axis];
  }
  return bounds.grown(piece.convex.rounding);
}

bool is_round(const Convex& convex) {
  return convex.rounding > 0 || convex.is(Convex::Kind::kCylinder);
}

}  // namespace

Collider::Collider(std::unique_ptr<btConvexShape> shape, const Convex& convex,
                   const Distribution& mass)
    : distribution(mass), convex_shape_(std::move(shape)) {
  parts_.push_back({.piece = {convex}, .shape = convex_shape_.get()});
  parts_[0].piece.convex.shape = convex_shape_.get();
  measure();
}

Collider::Collider(std::unique_ptr<Polytope> polytope)
    : distribution(polytope->distribution), polytope_(std::move(polytope)) {
  convex_shape_ = std::make_unique<btConvexHullShape>(polytope_->vertices[0].m_floats,
                                                      std::ssize(polytope_->vertices));
  convex_shape_->setMargin(0);
  Convex convex{
      .kind = Convex::Kind::kHull,
      .inner_radius = std::ranges::min(polytope_->faces, {}, &Polytope::Face::offset).offset,
      .shape = convex_shape_.get(),
      .polytope = polytope_.get()};
  for (const Vector& vertex : polytope_->vertices) {
    convex.half.setMax(vertex.absolute());
    convex.core_radius = std::max(convex.core_radius, vertex.length());
  }
  parts_.push_back({.piece = {convex, Frame(Matrix::getIdentity(), distribution.centre)},
                    .shape = convex_shape_.get()});
  measure();
}

Collider::Collider(std::unique_ptr<Surface> surface) : surface_(std::move(surface)) {
  parts_.push_back({.surface = surface_.get(), .shape = &surface_->shape()});
  measure();
}

Collider::Collider(std::span<const Shape::Child> children) {
  for (const auto& [shape, pose] : children) {
    const Frame frame = to_bullet(pose);
    children_.push_back(shape);
    for (Part part : shape.collider().parts_) {
      part.piece.frame = frame * part.piece.frame;
      parts_.push_back(part);
    }
    if (shape.is_solid()) {
      distribution = distribution.joined(shape.collider().distribution.placed(frame));
    }
  }
  measure();
}

Collider::~Collider() = default;

void Collider::measure() {
  for (const auto& [piece, surface, shape] : parts_) {
    const Convex& convex = piece.convex;
    if (surface != nullptr) {
      const Bounds box = surface->bounds().placed(piece.frame);
      solid = false;
      core_bounds_ = core_bounds_.merged(box);
      core_radius = std::max(core_radius, greater(-box.min, box.max).length());
      radius = std::max(radius, core_radius);
      continue;
    }
    const float reach = piece.frame.getOrigin().length() + convex.core_radius;
    core_bounds_ = core_bounds_.merged(tight_bounds({convex, piece.frame}));
    core_radius = std::max(core_radius, reach);
    radius = std::max(radius, reach + convex.rounding);
    inner_radius = smaller_size(inner_radius, convex.inner_radius);
    if (is_round(convex)) {
      rolling_radius = std::max(rolling_radius, convex.rounding + convex.half.x());
    }
  }

  Matrix inertia = distribution.inertia;
  inertia.diagonalize(principal_axes, 1e-6F, 32);
  principal_inertia = {inertia[0][0], inertia[1][1], inertia[2][2]};
  turns_evenly = principal_inertia[principal_inertia.minAxis()] >=
                 0.9999F * principal_inertia[principal_inertia.maxAxis()];

  if (parts_.size() > 1 || !(parts_[0].piece.frame == Frame::getIdentity())) {
    build_tree();
  } else if (solid) {
    sole_convex_ = &parts_[0].piece.convex;
    rounding_ = sole_convex_->rounding;
    core_bounds_ = Bounds::around(zero(), sole_convex_->half);
  }
}

void Collider::build_tree() {
  compound_ = std::make_unique<btCompoundShape>(/*enableDynamicAabbTree=*/true);
  for (const Part& part : parts_) compound_->addChildShape(part.piece.frame, part.shape);
  compound_->getDynamicAabbTree()->optimizeTopDown(/*bu_treshold=*/4);
  tree_ = compound_->getDynamicAabbTree()->m_root;
}

btCollisionShape* Collider::bullet_shape() const {
  return compound_ ? compound_.get() : parts_[0].shape;
}

void Collider::find_pieces(const Bounds& box, const Vector& travel,
                           std::vector<Piece>& pieces) const {
  visit_parts(box.swept(travel), [&](const Part& part) { add_pieces(part, box, travel, pieces); });
}

}  // namespace tickwire::physics
