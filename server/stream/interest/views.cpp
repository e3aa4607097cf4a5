#include "stream/interest/views.hpp"

#include <algorithm>

namespace tickwire {
namespace {

// A camera can jump anywhere, and each jump costs the keyframes of a whole view.
constexpr int kPansASecond = 10;

}  // namespace

Views::Views(const Snapshot& first, int tick_rate, const Mirror& mirror)
    : mirror_(mirror),
      ticks_a_pan_(std::max(tick_rate / kPansASecond, 1)),
      regions_(first.view_radius, mirror) {
  regions_.apply(first);
}

void Views::apply(const Snapshot& snapshot) {
  regions_.apply(snapshot);
  close_unused();
  for (const std::shared_ptr<View>& view : views_) update(*view);
}

void Views::close_unused() {
  std::erase_if(views_, [this](const std::shared_ptr<View>& view) {
    const bool given_up = view.use_count() == 1;
    if (given_up) view->close(regions_, mirror_.tick());
    return given_up;
  });
}

std::shared_ptr<View> Views::open(PlayerId player, Vec3 camera, float radius) {
  const float most = regions_.view_radius();
  views_.push_back(
      std::make_shared<View>(player, camera, radius > 0 ? std::min(radius, most) : most));
  update(*views_.back());
  return views_.back();
}

void Views::update(View& view) {
  const auto& players = mirror_.game().players();
  const auto player = players.find(view.player());
  const BodyState* const avatar =
      player == players.end() ? nullptr : mirror_.find(BodyId{player->second.avatar()});
  view.update(regions_, mirror_.tick(),
              avatar != nullptr ? std::optional(avatar->position) : std::nullopt,
              mirror_.tick() % ticks_a_pan_ == 0);
}

}  // namespace tickwire
