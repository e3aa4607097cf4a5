#include "room/players/spawn_place.hpp"

#include <algorithm>
#include <cmath>

#include "common/math/portable.hpp"

namespace tickwire {
namespace {

constexpr std::uint32_t kTries = 24;
constexpr float kDeepestGround = 100;

class Search {
 public:
  Search(const Stage& stage, const physics::BodyDef& avatar)
      : stage_(&stage),
        avatar_(&avatar),
        size_(avatar.shape.max() - avatar.shape.min()),
        at_home_(overlaps(avatar.position)) {}

  [[nodiscard]] bool is_taken() const {
    return std::ranges::any_of(at_home_, [&](BodyId id) { return is_avatar(id); });
  }

  /// The first free one of a few places on the spiral, from each of `starts` in turn.
  [[nodiscard]] std::optional<Vec3> find_place(std::initializer_list<std::uint32_t> starts) const {
    const std::optional<float> home_ground = ground_below(avatar_->position);
    for (const std::uint32_t first : starts) {
      for (std::uint32_t n = first; n < first + kTries; ++n) {
        if (const std::optional<Vec3> place = try_place(n, home_ground)) return place;
      }
    }
    return std::nullopt;
  }

 private:
  /// The n-th place on a sunflower's spiral, which packs evenly however many there are.
  [[nodiscard]] std::optional<Vec3> try_place(std::uint32_t n,
                                              std::optional<float> home_ground) const {
    constexpr float kGoldenAngle = 2.3999632F;
    const auto index = static_cast<float>(n);
    const float distance = 0.8F * std::max(size_.x, size_.z) * std::sqrt(index + 2);
    const Vec3 way{portable::cos(index * kGoldenAngle), 0, portable::sin(index * kGoldenAngle)};
    const Vec3 home = avatar_->position;
    Vec3 place = glm::mix(home + distance * way, home, avatar_->properties.lock_position);
    if (home_ground) {
      const std::optional<float> ground = ground_below(place);
      if (!ground || std::abs(*ground - *home_ground) > size_.y / 2) return std::nullopt;
      place.y += *ground - *home_ground;
    }
    const physics::WorldDef& world = stage_->settings;
    if (glm::clamp(place, world.bounds_min, world.bounds_max) != place) return std::nullopt;
    // A ball that is given no height lies half in the floor, at home as anywhere else.
    const auto is_in_the_way = [&](BodyId id) {
      return is_avatar(id) || !std::ranges::binary_search(at_home_, id);
    };
    if (std::ranges::any_of(overlaps(place), is_in_the_way) || first_obstacle(home, place)) {
      return std::nullopt;
    }
    return place;
  }

  [[nodiscard]] bool is_avatar(BodyId id) const {
    pb::Ref ref;
    stage_->bodies.describe(id, ref);  // It also knows those that a batch goes on to remove.
    return ref.player() != 0;
  }

  /// A little higher, so that the ground does not count.
  [[nodiscard]] std::vector<BodyId> overlaps(Vec3 place) const {
    place.y += size_.y / 10;
    return stage_->world.overlap(avatar_->shape, {place, avatar_->rotation},
                                 {.mask = avatar_->properties.mask});
  }

  /// It looks through avatars, and from a little higher, so that the floor does not count.
  [[nodiscard]] std::optional<Vec3> first_obstacle(Vec3 from, Vec3 to) const {
    const Vec3 lift(0, size_.y / 10, 0);
    const auto hit =
        stage_->world.ray_through(from + lift, to + lift, {.mask = avatar_->properties.mask},
                                  [&](BodyId id) { return is_avatar(id); });
    return hit ? std::optional(hit->point) : std::nullopt;
  }

  [[nodiscard]] std::optional<float> ground_below(Vec3 place) const {
    const std::optional<Vec3> ground = first_obstacle(place, place - Vec3(0, kDeepestGround, 0));
    return ground ? std::optional(ground->y) : std::nullopt;
  }

  const Stage* stage_;
  const physics::BodyDef* avatar_;
  Vec3 size_;
  std::vector<BodyId> at_home_;  // These bodies overlap it at its own position.
};

}  // namespace

Vec3 find_spawn_place(const Stage& stage, const physics::BodyDef& avatar, std::uint32_t seat) {
  if (!avatar.shape.is_solid() || avatar.properties.trigger) return avatar.position;
  const Search search(stage, avatar);
  if (!search.is_taken()) return avatar.position;
  // In a crowd that has not moved, the places before a seat's own are taken. If the spawn points
  // lie close together, so are all up to the seat's number.
  const auto points =
      static_cast<std::uint32_t>(std::max<std::size_t>(stage.game.spawn_points.size(), 1));
  const std::uint32_t own = (seat - 1) / points;
  return search.find_place({own, 0U, seat - 1}).value_or(avatar.position);
}

}  // namespace tickwire
