#include "stream/interest/regions.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

namespace tickwire {
namespace {

void append_values(std::string& out, BodyId body, const GameState::Values& values) {
  pb::Event event;
  event.set_whole(true);
  event.mutable_state()->mutable_body()->set_id(static_cast<std::uint32_t>(body));
  event.mutable_state()->mutable_values()->mutable_fields()->insert(values.begin(), values.end());
  append_event(out, event);
}

SharedBytes farewell_to(RegionId region) {
  pb::Frame part;
  part.set_region(static_cast<std::uint64_t>(region));
  part.set_keyframe(true);
  std::string bytes;
  append_server_message(bytes, pb::ServerMessage::kPartFieldNumber, part);
  return share(std::move(bytes));
}

}  // namespace

Regions::Regions(float view_radius, const Mirror& mirror)
    : view_radius_(view_radius),
      grid_(view_radius),
      mirror_(mirror),
      always_visible_(std::make_shared<Region>(Region{.id = RegionId{++last_id_}})) {}

void Regions::apply(const Snapshot& snapshot) {
  departed_.clear();
  changes_.clear();
  grown_.clear();
  for (const BodyId body : snapshot.removed) remove(body);
  for (const auto& definition : snapshot.defined) define(*definition);
  for (const BodyState& state : snapshot.states) {
    if (const auto found = residents_.find(state.id); found != residents_.end()) {
      follow(state, found->second);
    }
  }
  for (const pb::Event& event : snapshot.events) note_values(event);

  std::ranges::sort(grown_);
  grown_.erase(std::unique(grown_.begin(), grown_.end()), grown_.end());
  // One that has emptied again may be gone from the grid.
  std::erase_if(grown_, [](const Pointer& region) { return region->members.empty(); });
}

void Regions::remove(BodyId body) {
  const auto gone = residents_.extract(body);
  if (!gone) return;
  departed_.emplace(body, gone.mapped());
  move(body, gone.mapped(), nullptr);
}

void Regions::define(const pb::Body& definition) {
  const BodyId body{definition.id()};
  Resident& resident = residents_[body];
  const Definitions::Body& known = mirror_.definitions().of(body);
  resident.shape = known.slot ? known.slot->box : box_around(definition.shape());
  changes_.push_back({body, resident.region ? resident.region->id : RegionId{}, true});

  const BodyState* const state = mirror_.find(body);
  const Box box = state != nullptr ? resident.shape.at(state->position, state->rotation) : Box{};
  const int level = grid_.level_for(resident.shape);
  if (definition.always_visible()) {
    move(body, resident, always_visible_);
  } else if (!resident.region || !resident.region->cell || resident.region->cell->level != level) {
    move(body, resident, region_for(level, box));
  }
  touch(resident);
}

void Regions::follow(const BodyState& state, Resident& resident) {
  if (!resident.region->cell) return;
  const Cell cell = *resident.region->cell;
  const Box box = resident.shape.at(state.position, state.rotation);
  if (!grid_.keeps(cell, box.centre())) move(state.id, resident, region_for(cell.level, box));
  if (Region& region = *resident.region; !region.box.holds(box)) {
    region.box = region.box.with(box.padded(grid_.padding(cell.level)));
    grown_.push_back(resident.region);
  }
}

void Regions::move(BodyId body, Resident& resident, Pointer to) {
  if (to == resident.region) return;
  if (const Pointer from = std::exchange(resident.region, std::move(to))) {
    changes_.push_back({body, from->id, false});
    from->members.erase(body);
    from->introduction.reset();
    drop_if_unused(*from);
  }
  if (!resident.region) return;
  resident.region->members.insert(body);
  touch(resident);
}

void Regions::note_values(const pb::Event& event) {
  if (!event.state().has_body()) return;
  if (const auto found = residents_.find(BodyId{event.state().body().id()});
      found != residents_.end()) {
    found->second.has_had_values = true;
    touch(found->second);
  }
}

void Regions::touch(Resident& resident) {
  resident.changed = resident.region->changed = mirror_.tick();
  resident.region->introduction.reset();
}

Regions::Pointer Regions::region_for(int level, const Box& body) {
  const Cell cell = grid_.cell_at(level, body.centre());
  Pointer& region = cells_[cell];
  if (!region) {
    region = std::make_shared<Region>(
        Region{.id = RegionId{++last_id_}, .cell = cell, .box = body.padded(grid_.padding(level))});
    levels_.insert(level);
    grown_.push_back(region);
  }
  return region;
}

void Regions::drop_if_unused(const Region& region) {
  if (region.cell && region.members.empty() && region.watchers == 0) cells_.erase(*region.cell);
}

void Regions::find(Vec3 point, float distance, std::vector<Pointer>& found) const {
  for (const int level : levels_) {
    const float reach = distance + grid_.overhang(level);
    const glm::ivec3 first = grid_.cell_at(level, point - reach).index;
    const glm::ivec3 last = grid_.cell_at(level, point + reach).index;
    for (int x = first.x; x <= last.x; ++x) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int z = first.z; z <= last.z; ++z) {
          const auto cell = cells_.find({level, {x, y, z}});
          if (cell != cells_.end() && cell->second->box.is_within(distance, point)) {
            found.push_back(cell->second);
          }
        }
      }
    }
  }
}

RegionId Regions::region_of(BodyId body) const {
  const auto found = residents_.find(body);
  return found == residents_.end() ? RegionId{} : found->second.region->id;
}

const Regions::Resident* Regions::recent(BodyId body) const {
  if (const auto found = residents_.find(body); found != residents_.end()) return &found->second;
  const auto gone = departed_.find(body);
  return gone == departed_.end() ? nullptr : &gone->second;
}

RegionId Regions::place_of(BodyId removed) const {
  const Resident* const resident = recent(removed);
  return resident == nullptr ? RegionId{} : resident->region->id;
}

// A player must hear of its own avatar. Otherwise the smaller body best says where it happened.
RegionId Regions::place_of(const pb::Ref& a, const pb::Ref& b) const {
  const auto vagueness = [this](const pb::Ref* body) {
    const Resident* const resident = recent(BodyId{body->id()});
    if (resident == nullptr) return std::numeric_limits<float>::infinity();
    if (body->player() != 0) return -1.F;
    if (!resident->region->cell) return std::numeric_limits<float>::max();
    return glm::distance(resident->shape.min, resident->shape.max);
  };
  return place_of(BodyId{std::ranges::min(&a, &b, {}, vagueness)->id()});
}

RegionId Regions::place_of(const pb::Event& event) const {
  switch (event.kind_case()) {
    case pb::Event::kContactBegin:
      return place_of(event.contact_begin().a(), event.contact_begin().b());
    case pb::Event::kContactEnd:
      return place_of(event.contact_end().a(), event.contact_end().b());
    case pb::Event::kTriggerEnter:
      return place_of(event.trigger_enter().body(), event.trigger_enter().trigger());
    case pb::Event::kTriggerExit:
      return place_of(event.trigger_exit().body(), event.trigger_exit().trigger());
    case pb::Event::kSqueezed:
      return place_of(BodyId{event.squeezed().body().id()});
    case pb::Event::kLeftWorld:
      return place_of(BodyId{event.left_world().id()});
    case pb::Event::kState:
      return place_of(BodyId{event.state().body().id()});
    default:
      return {};
  }
}

void Regions::watch(Region& region) {
  region.entered = mirror_.tick();
  if (!region.farewell) region.farewell = farewell_to(region.id);
  if (region.watchers++ == 0) watched_.emplace(region.id, &region);
}

void Regions::unwatch(Region& region) {
  if (--region.watchers > 0) return;
  watched_.erase(region.id);
  region.introduction.reset();
  drop_if_unused(region);
}

std::vector<BodyState> Regions::states(const Region& region) const {
  std::vector<BodyState> states;
  states.reserve(region.members.size());
  for (const BodyId body : region.members) {
    if (const BodyState* const state = mirror_.find(body)) states.push_back(*state);
  }
  return states;
}

Introduction Regions::introduce(std::span<const BodyId> bodies) const {
  Introduction introduction;
  auto& shapes = introduction.shapes;
  std::string definitions;
  std::string values;
  for (const BodyId body : bodies) {
    const Definitions::Body& definition = mirror_.definitions().of(body);
    if (definition.slot) shapes.push_back(definition.slot);
    definitions += *definition.message;
    if (residents_.at(body).has_had_values) {
      append_values(values, body, mirror_.game().values(body));
    }
  }
  std::ranges::sort(shapes, {}, [](const auto& slot) { return slot->number; });
  shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
  introduction.definitions = share(std::move(definitions));
  if (!values.empty()) introduction.values = share(std::move(values));
  return introduction;
}

const std::shared_ptr<const Introduction>& Regions::introduce(Region& region) const {
  if (!region.introduction) {
    const std::vector members(region.members.begin(), region.members.end());
    region.introduction = std::make_shared<const Introduction>(introduce(members));
  }
  return region.introduction;
}

Introduction Regions::introduce(const Region& region, Tick after) const {
  if (region.changed <= after) return {};
  std::vector<BodyId> changed;
  for (const BodyId body : region.members) {
    if (residents_.at(body).changed > after) changed.push_back(body);
  }
  return introduce(changed);
}

}  // namespace tickwire
