#include "stream/interest/region_encoder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickwire {

// A body takes about so many bytes of a region's keyframe.
constexpr std::size_t kBytesAPlacement = 16;

RegionEncoder::RegionEncoder(Format format, const Regions& regions, Tick tick)
    : format_(format), regions_(regions), tick_(tick) {
  for (const auto& [id, region] : regions_.watched()) feed_for(*region);
}

RegionEncoder::Feed& RegionEncoder::feed_for(const Region& region) {
  Feed& feed = feeds_[region.id];
  if (!feed.encoder) {
    feed.encoder = make_frame_encoder(
        format_,
        {.tick = tick_,
         .states = [this, id = region.id] { return regions_.states(*regions_.watched().at(id)); },
         .region = static_cast<std::uint64_t>(region.id)});
  }
  return feed;
}

RegionEncoder::Feed* RegionEncoder::find_feed(RegionId region) {
  const auto found = feeds_.find(region);
  return found == feeds_.end() ? nullptr : &found->second;
}

// A body that changes twice between two frames may have had new values while out of some view.
void RegionEncoder::gather() {
  for (const auto& [body, from, redefined] : regions_.changes()) {
    const auto [journey, is_new] = journeys_.try_emplace(body, Journey{from, redefined});
    if (!is_new) journey->second.reintroduce = true;
  }
}

std::map<RegionId, std::vector<Part::Arrival>> RegionEncoder::sort_into_feeds(
    std::span<const BodyState> states) {
  for (const BodyState& state : states) {
    if (Feed* const feed = find_feed(regions_.region_of(state.id))) feed->states.push_back(state);
  }
  std::map<RegionId, std::vector<Part::Arrival>> arrivals;
  for (const auto& [body, journey] : std::exchange(journeys_, {})) {
    const RegionId to = regions_.region_of(body);
    if (Feed* const left = find_feed(journey.from); left != nullptr && to != journey.from) {
      left->removed.push_back(body);
    }
    if (regions_.watched().contains(to)) {
      arrivals[to].push_back(
          {body, journey.reintroduce ? RegionId{} : journey.from, regions_.introduce({&body, 1})});
    }
  }
  return arrivals;
}

void RegionEncoder::append_delta(std::string& out, const Changes& changes, Delta& delta) {
  tick_ = changes.tick;
  std::erase_if(feeds_, [&](const auto& feed) { return !regions_.watched().contains(feed.first); });
  auto arrivals = sort_into_feeds(changes.states);

  keyframe_size = 0;
  for (const auto& [id, region] : regions_.watched()) {
    keyframe_size += kBytesAPlacement * region->members.size();
    Part part{.region = id};
    if (auto arrived = arrivals.extract(id)) part.arrivals = std::move(arrived.mapped());
    Feed* const feed = find_feed(id);
    part.starts_over = feed == nullptr;
    if (feed != nullptr) append_delta_part(out, *feed, delta.junction, part);
    if (part.starts_over || region->entered > delta.after) append_keyframe_part(out, *region, part);
    if (part.residents || part.delta.end > part.delta.start) delta.parts.push_back(std::move(part));
  }
  delta.frame_start = out.size();
  pb::Frame frame;
  if (format_.encoding == pb::PLAIN || tick_ != delta.after + 1) frame.set_tick(tick_);
  append_server_message(out, pb::ServerMessage::kFrameFieldNumber, frame);
}

void RegionEncoder::append_keyframe(std::string& out, bool /*bare*/) {
  append_server_message(out, pb::ServerMessage::kFrameFieldNumber, keyframe_at(tick_));
}

void RegionEncoder::append_delta_part(std::string& out, Feed& feed, bool junction,
                                      Part& part) const {
  if (!junction && feed.states.empty() && feed.removed.empty()) return;
  part.delta.start = out.size();
  feed.encoder->append_frame(out, {tick_, feed.states, feed.removed}, junction);
  part.delta.end = out.size();
  feed.states.clear();
  feed.removed.clear();
  feed.keyframe.reset();
}

void RegionEncoder::append_keyframe_part(std::string& out, Region& region, Part& part) {
  if (part.arrivals.empty()) {
    part.residents = regions_.introduce(region);
  } else {
    std::vector<BodyId> residents;
    std::ranges::copy_if(region.members, std::back_inserter(residents), [&](BodyId body) {
      return !std::ranges::binary_search(part.arrivals, body, {}, &Part::Arrival::body);
    });
    part.residents = std::make_shared<const Introduction>(regions_.introduce(residents));
  }
  part.keyframe.start = out.size();
  feed_for(region).encoder->append_keyframe(out, /*bare=*/false);
  part.keyframe.end = out.size();
}

const SharedBytes& RegionEncoder::keyframe(const Region& region) {
  Feed& feed = feed_for(region);
  if (!feed.keyframe) {
    std::string bytes;
    feed.encoder->append_keyframe(bytes, format_.has_bare_keyframes());
    feed.keyframe = share(std::move(bytes));
  }
  return feed.keyframe;
}

}  // namespace tickwire
