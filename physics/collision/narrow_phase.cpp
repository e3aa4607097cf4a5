#include "physics/collision/narrow_phase.hpp"

#include <utility>

#include "physics/collision/clipping.hpp"
#include "physics/collision/trajectory.hpp"

namespace tickwire::physics {
namespace {

constexpr float kSameNormal = 0.9999F;  // The cosine of 0.8 degrees.

bool has_turned(const Body& body, const Rotation& since, float slop) {
  return 4 * (body.rotation - since).length2() * squared(body.arm) > squared(slop);
}

float margin_of(const Pair& pair) {
  return contact_margin(pair.slop(), std::max(pair.a->fall, pair.b->fall));
}

bool is_slow(const Pair& pair) {
  const float allowed = 2 * pair.slop() - pair.a->swing - pair.b->swing;
  return allowed > 0 && pair.a->move.linear.distance2(pair.b->move.linear) < squared(allowed);
}

/// The manifolds of a pair that has hardly moved still hold: the solver keeps their gaps current.
bool has_kept_still(const Pair& pair) {
  const float slop = pair.slop();
  return pair.stance &&
         pair.stance->apart.distance2(pair.a->origin_from(*pair.b)) < squared(slop) &&
         !has_turned(*pair.a, pair.stance->rotation_a, slop) &&
         !has_turned(*pair.b, pair.stance->rotation_b, slop);
}

/// Whether this contact already bears a load, and so is no mere prediction.
bool is_loaded(const Pair& pair, const Vector& normal) {
  const bool is_only_contact =
      pair.a->collider().sole_convex() != nullptr && pair.b->collider().sole_convex() != nullptr;
  return std::ranges::any_of(pair.manifolds, [&](const Manifold& old) {
    return old.force() > 0 && (is_only_contact || old.normal.dot(normal) > kSameNormal);
  });
}

/// Whether the step's move would take some point below `gap`, and by `shrink` or more.
bool closes(const Manifold& manifold, const Twist& a, const Twist& b, float gap, float shrink) {
  return std::ranges::any_of(manifold.points(), [&](const ContactPoint& point) {
    return manifold.opening(point, a, b) < std::min(-shrink, gap - point.gap);
  });
}

/// Takes fresh manifolds, nearest first, and hands them the forces of the old ones.
void renew(Pair& pair, std::span<Manifold> fresh) {
  for (const Manifold& source : pair.manifolds) {
    const auto likeness = [&](const Manifold& heir) { return heir.normal.dot(source.normal); };
    Manifold& heir = *std::ranges::max_element(fresh, {}, likeness);
    if (likeness(heir) > 0.9F) heir.inherit_forces(source);
  }
  pair.manifolds.assign(fresh.begin(), fresh.end());
  pair.is_buried = fresh[0].deepest().gap < -pair.size / 4;
}

}  // namespace

/// Pairs of a kind go together, which lets the processor predict its branches.
void NarrowPhase::update(std::span<Pair* const> pairs) {
  for (Pair* pair : pairs) {
    const Body& a = *pair->a;
    const Body& b = *pair->b;
    pair->has_impact = false;
    const double motion_bound =
        a.motion_bound + b.motion_bound + (a.travel + b.travel + margin_of(*pair));
    by_kind_[pair->kind].add_if(!pair->is_trigger && motion_bound >= pair->clear_until, pair);
  }
  for (FilteredList<Pair*>& alike : by_kind_) {
    for (Pair* pair : alike.items()) {
      if (!has_kept_still(*pair) || !is_slow(*pair)) update(*pair);
    }
    alike.clear();
  }
}

void NarrowPhase::update(Pair& pair) {
  const Body& a = *pair.a;
  const Body& b = *pair.b;
  const float margin = margin_of(pair);
  patches_.clear();
  ramps_.clear();
  float gap = 0;
  matcher_.match(a.collider(), glide_of(a, b.origin()), b.collider(), glide_of(b, b.origin()),
                 margin, [&](const Traveller& of_a, const Traveller& of_b) {
                   gap = add_patch(pair, of_a, of_b, margin);
                 });
  if (patches_.size() == 1) {
    renew(pair, {&patches_[0].manifold, 1});
  } else if (patches_.empty()) {
    pair.part();
    if (a.collider().is_convex() && b.collider().is_convex()) {
      pair.clear_until = a.motion_bound + b.motion_bound + gap;
    }
  } else {
    drop_hidden_edges(pair.slop());
    merge_patches(pair.slop());
    renew(pair, fresh_);
  }

  pair.stance.reset();
  if (is_slow(pair)) {
    pair.stance = {a.origin_from(b), a.rotation, b.rotation};
    return;
  }
  const float hard_speed = pair.is_bouncy() ? 0.1F : 1;
  if (a.travel + b.travel < hard_speed * step_seconds_) return;
  pair.has_impact = std::ranges::any_of(pair.manifolds, [&](const Manifold& manifold) {
    return closes(manifold, a.move, b.move, 0, hard_speed * step_seconds_);
  });
}

/// The contact as it will be at the touch, with its gaps traced back to the start of the step.
NarrowPhase::Patch NarrowPhase::patch_at(const Traveller& a, const Traveller& b, float time,
                                         const Separation& separation, float reach) {
  const Frame frame_a = a.glide.frame_at(time);
  const Frame frame_b = b.glide.frame_at(time);
  const Placed at_a{a.convex, frame_a};
  const Placed at_b{b.convex, frame_b};
  Patch patch{clip(at_a, at_b, separation, reach), Patch::Kind::kPlain, &b.convex};

  if (a.convex.is(Convex::Kind::kTriangle)) {
    const Vector face = frame_a.getBasis() * a.convex.triangle_normal();
    const float alignment = face.dot(separation.normal);
    const Separation flat{alignment < 0 ? -face : face, separation.gap, std::nullopt, true};
    const bool is_face = flat.normal.distance2(separation.normal) < squared(1e-4F);
    patch.kind = is_face ? Patch::Kind::kFloor : Patch::Kind::kEdge;
    // A flat side that lies across the edge, nearly level, rests on the face all the same.
    if (!is_face && std::abs(alignment) > 0.95F && !b.convex.is(Convex::Kind::kSphere)) {
      const Manifold on_face = clip(at_a, at_b, flat, reach);
      if (on_face.count > 0 &&
          on_face.deepest().gap < separation.gap + slop_between(a.convex, b.convex)) {
        patch = {on_face, Patch::Kind::kPlain, &b.convex};
      }
    }
  }

  for (ContactPoint& point : patch.manifold.points()) {
    point.arm_a -= a.glide.centre_at(time);
    point.arm_b -= b.glide.centre_at(time);
    if (time == 0) continue;
    const float opening = patch.manifold.opening(point, a.glide.move, b.glide.move);
    point.gap = std::max(point.gap - opening * time, 0.F);
  }
  if (patch.kind == Patch::Kind::kEdge && time > 0 && patch.manifold.count > 0) {
    patch.ramp = static_cast<int>(ramps_.size());
    ramps_.push_back(ramp_of(a, b, patch.manifold.slots[0].arm_a));
  }
  return patch;
}

std::optional<NarrowPhase::Ramp> NarrowPhase::ramp_of(const Traveller& a, const Traveller& b,
                                                      const Vector& arm_a) {
  const Vector face = a.glide.frame.getBasis() * a.convex.triangle_normal();
  const Vector& centre = a.glide.frame.getOrigin();
  const Vector normal = face.dot(b.glide.frame.getOrigin() - centre) < 0 ? -face : face;
  const Vector lowest = b.start().support(-normal) - normal * b.convex.rounding;
  const float gap = normal.dot(lowest - centre);
  if (gap < 0) return std::nullopt;
  return Ramp{normal, centre - a.glide.centre, {arm_a, lowest - b.glide.centre, gap, 0}};
}

/// A contact that is found ahead of time acts as an endless plane, which would deflect a near miss.
/// So a new one that is about to close is first followed to where the pieces really meet.
float NarrowPhase::add_patch(const Pair& pair, const Traveller& a, const Traveller& b,
                             float margin) {
  const float travel =
      a.glide.move.linear.distance(b.glide.move.linear) + pair.a->swing + pair.b->swing;
  const Separation start = separate(a.start(), b.start(), margin + travel);
  if (start.gap > margin + travel) return start.gap;
  const float closing = std::max(closing_bound(a, b, start.normal), 0.F);
  if (start.gap > margin + closing) return start.gap;

  const float slop = slop_between(a.convex, b.convex);
  const float contact_gap = std::min(start.gap, 0.F);
  const float reach = margin + closing;
  // Enough steps for the gentlest approach that is followed to end a whole slop deep.
  constexpr float kHorizon = 4;
  const bool is_apart = start.gap > slop;
  const float noticeable_gap = is_apart ? 0 : contact_gap - slop / kHorizon;
  const bool may_close =
      start.gap - closing < noticeable_gap && (is_apart || !is_loaded(pair, start.normal));

  const auto follow = [&](float horizon) {
    const float slack = smaller_size(a.convex.inner_radius, b.convex.inner_radius) / 4;
    return first_touch(a, b, start, {contact_gap - slop, slop / 2, horizon, slack});
  };
  std::optional<Touch> touch = may_close ? follow(1) : std::nullopt;
  Patch patch = touch ? patch_at(a, b, touch->time, touch->separation, reach)
                      : patch_at(a, b, 0, start, reach);
  if (may_close && !touch &&
      closes(patch.manifold, a.glide.move, b.glide.move, noticeable_gap, 0)) {
    touch = follow(kHorizon);
    if (!touch) return start.gap;
    patch = patch_at(a, b, touch->time, touch->separation, reach);
  }
  if (patch.manifold.count > 0) patches_.push_back(patch);
  return start.gap;
}

/// An edge that does not rise above a face which holds the same piece cannot be met. This needs
/// no knowledge of which triangles adjoin, so it also smooths meshes that were never welded.
/// Where the surface curves up, the piece will ride onto the face behind that edge instead.
void NarrowPhase::drop_hidden_edges(float slop) {
  const auto height = [](const Patch& floor, const Vector& arm) {
    return floor.manifold.normal.dot(arm - floor.manifold.slots[0].arm_a);
  };
  for (bool has_new_floor = true; std::exchange(has_new_floor, false);) {
    for (Patch& edge : patches_) {
      if (edge.kind != Patch::Kind::kEdge || edge.manifold.count == 0) continue;
      const auto floor = std::ranges::find_if(patches_, [&](const Patch& each) {
        return each.kind == Patch::Kind::kFloor && each.piece == edge.piece &&
               std::ranges::all_of(edge.manifold.points(), [&](const ContactPoint& point) {
                 return height(each, point.arm_a) < slop;
               });
      });
      if (floor == patches_.end()) continue;
      edge.manifold.count = 0;
      const std::optional<Ramp> ramp = edge.ramp < 0 ? std::nullopt : ramps_[edge.ramp];
      if (!ramp || height(*floor, ramp->centre) < slop) continue;
      edge.manifold = {.normal = ramp->normal, .count = 1, .slots = {ramp->point}};
      edge.kind = Patch::Kind::kFloor;
      has_new_floor = true;
    }
  }
  std::erase_if(patches_, [](const Patch& patch) { return patch.manifold.count == 0; });
}

void NarrowPhase::merge_patches(float slop) {
  // A large body on rough ground touches at many angles. The nearest few hold it.
  constexpr std::size_t kMaxManifolds = 24;
  fresh_.clear();
  std::ranges::stable_sort(patches_, {},
                           [](const Patch& patch) { return patch.manifold.deepest().gap; });
  for (auto lead = patches_.begin(); lead != patches_.end(); ++lead) {
    if (lead->manifold.count == 0 || fresh_.size() == kMaxManifolds) continue;
    Manifold& merged = fresh_.emplace_back(lead->manifold);
    points_.clear();
    for (Patch& patch : std::span(lead, patches_.end())) {
      if (patch.manifold.normal.dot(merged.normal) < kSameNormal) continue;
      std::ranges::copy(patch.manifold.points(), std::back_inserter(points_));
      patch.manifold.count = 0;
    }
    merged.choose_from(points_, slop);
  }
}

}  // namespace tickwire::physics
