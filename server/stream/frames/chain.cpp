#include "stream/frames/chain.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <string>
#include <utility>

namespace tickwire {
namespace {

// In seconds. The first outlasts the wait for acknowledgements, and the second a stalled client.
constexpr Tick kShortestSlowHistory = 3;
constexpr Tick kLongestSlowHistory = 60;
// What a body weighs in a region's keyframe.
constexpr std::size_t kBytesAPlacement = 16;

}  // namespace

Chain::Chain(Format format, Tick spacing, int tick_rate, const Mirror& mirror,
             const Regions* regions)
    : mirror_(mirror),
      format_(format),
      spacing_(spacing),
      second_(tick_rate),
      tick_(mirror.tick()),
      last_used_(tick_),
      revision_(mirror.definitions().revision()) {
  if (regions != nullptr) {
    region_frames_.emplace(format, *regions, tick_);
  } else {
    encoder_ = make_frame_encoder(format, {tick_, [&mirror] { return mirror.states(); }});
  }
}

void Chain::gather(const Snapshot& snapshot) {
  if (spacing_ == 1) return;
  const std::ptrdiff_t born_before = std::ssize(born_);
  for (const auto& body : snapshot.defined) {
    if (const BodyId id{body->id()}; !mirror_.has(id)) born_.push_back(id);
  }
  std::ranges::inplace_merge(born_, born_.begin() + born_before);

  if (!snapshot.removed.empty()) {
    // Clients never hear of a body that comes and goes between two frames.
    std::ranges::set_difference(snapshot.removed, born_, std::back_inserter(removed_));
    std::erase_if(states_, [&](const BodyState& state) {
      return std::ranges::binary_search(snapshot.removed, state.id);
    });
  }

  std::vector<BodyState> newest;
  newest.reserve(std::max(states_.size(), snapshot.states.size()));
  std::ranges::set_union(snapshot.states, states_, std::back_inserter(newest), {}, &BodyState::id,
                         &BodyState::id);
  states_ = std::move(newest);
}

void Chain::extend(const Snapshot& snapshot, const EventLog::Entry& events) {
  if (events) events_memory_ += events_.emplace_back(events)->memory;
  if (region_frames_) region_frames_->gather();
  if (spacing_ == 1) {
    append_link({snapshot.tick, snapshot.states, snapshot.removed});
  } else if (snapshot.tick / spacing_ != tick_ / spacing_) {
    flush();
  }
}

void Chain::flush() {
  if (tick_ == mirror_.tick()) return;
  std::ranges::sort(removed_);
  append_link({mirror_.tick(), states_, removed_});
  states_.clear();
  born_.clear();
  removed_.clear();
}

void Chain::append_definitions(std::string& out) {
  const auto& definitions = mirror_.definitions().messages();
  for (auto next = definitions.upper_bound(revision_); next != definitions.end(); ++next) {
    out += *next->second;
  }
  revision_ = mirror_.definitions().revision();
}

void Chain::append_link(const Changes& changes) {
  const bool junction = opens_now_ || (opens_soon_ && tick_ % std::bit_ceil(2 * second_) == 0);
  if (junction) opens_now_ = opens_soon_ = false;

  std::string bytes;
  std::vector<Part> parts;
  std::size_t frame_start = 0;
  if (region_frames_) {
    parts = region_frames_->append_parts(bytes, changes, junction);
    keyframe_size_ = kBytesAPlacement * region_frames_->body_count();
    frame_start = bytes.size();
    append_closing_frame(bytes, format_, tick_, changes.tick);
  } else {
    append_definitions(bytes);
    frame_start = bytes.size();
    encoder_->append_frame(bytes, changes, junction);
  }

  links_size_ += bytes.size();
  links_.push_back({tick_, changes.tick, junction, revision_, share(std::move(bytes)), frame_start,
                    std::exchange(events_, {}), std::move(parts)});
  tick_ = changes.tick;
  keyframe_.reset();
  for (; links_.size() > 2 && !keeps_oldest_link(); links_.pop_front()) {
    links_size_ -= links_.front().bytes->size();
    for (const EventLog::Entry& events : links_.front().events) events_memory_ -= events->memory;
  }
}

// At the full rate, half a second outlasts a burst of catch-up ticks, and anyone further behind
// wants the present. A thin link gets there sooner by the links, while they weigh less than a
// keyframe. So a client never needs one keyframe because of the time that another took.
bool Chain::keeps_oldest_link() const {
  const Tick age = tick_ - links_.front().after;
  if (spacing_ == 1) return age <= second_ / 2;
  if (events_memory_ > EventLog::kMaxMemory) return false;
  return age <=
         (links_size_ <= keyframe_size_ ? kLongestSlowHistory : kShortestSlowHistory) * second_;
}

const Chain::Link* Chain::link_after(Tick tick) const {
  if (tick >= tick_ || links_.empty()) return nullptr;
  if (links_.back().after == tick) return &links_.back();  // Where nearly every client is.
  const auto found = std::ranges::lower_bound(links_, tick, {}, &Link::after);
  return found != links_.end() && found->after == tick ? &*found : nullptr;
}

const SharedBytes& Chain::keyframe() {
  if (!keyframe_) {
    std::string bytes;
    if (region_frames_) {
      append_closing_keyframe(bytes, tick_);
    } else {
      encoder_->append_keyframe(bytes, format_.has_bare_keyframes());
      keyframe_size_ = bytes.size();
    }
    keyframe_ = share(std::move(bytes));
    if (format_.has_bare_keyframes()) open_now();
  }
  return keyframe_;
}

}  // namespace tickwire
