#include <algorithm>
#include <bit>
#include <cassert>
#include <iterator>
#include <map>
#include <utility>

#include "proto/packed/packed.hpp"
#include "proto/packed/track.hpp"

namespace tickwire {

using namespace packed;

namespace {

void write_id(Writer& out, BodyId id, BodyId previous) {
  assert(id > previous);
  out.number(static_cast<std::uint32_t>(id) - static_cast<std::uint32_t>(previous) - 1);
}

void write_removed(Writer& out, std::span<const BodyId> removed) {
  out.number(removed.size());
  BodyId previous{};
  for (const BodyId id : removed) {
    write_id(out, id, previous);
    previous = id;
  }
}

/// Each is a change from the one before, since neighbours in a scene tend to be alike.
void write_placements(Writer& out, std::span<const Placement> placed) {
  out.number(placed.size());
  Placement previous;
  for (const Placement& body : placed) {
    write_id(out, body.id, previous.id);
    out.bits(body.asleep ? 1 : 0, 1);
    out.number(body.teleports);
    for (std::size_t i = 0; i < kChannels; ++i) {
      out.signed_number(wrapping_subtract(body.point[i], previous.point[i]));
    }
    previous = body;
  }
}

/// Each coordinate takes as many bits as its range needs, which suits bodies that are mixed up.
void write_bare_placements(Writer& out, std::span<const Placement> placed) {
  out.number(placed.size());
  if (placed.empty()) return;
  Point least{};
  std::array<int, kChannels> widths{};
  for (std::size_t i = 0; i < kChannels; ++i) {
    const auto [low, high] =
        std::ranges::minmax(placed, {}, [i](const Placement& body) { return body.point[i]; });
    least[i] = low.point[i];
    const auto range = static_cast<std::uint32_t>(wrapping_subtract(high.point[i], least[i]));
    widths[i] = static_cast<int>(std::bit_width(range));
    out.signed_number(least[i]);
    out.number(widths[i]);
  }
  BodyId previous{};
  for (const Placement& body : placed) {
    write_id(out, body.id, std::exchange(previous, body.id));
    out.number(body.teleports);
    for (std::size_t i = 0; i < kChannels; ++i) {
      out.bits(wrapping_subtract(body.point[i], least[i]), widths[i]);
    }
  }
}

/// q and -q are the same rotation. The one nearer to the last keeps the motion smooth.
Point aligned(Point point, const Point& last) {
  std::int64_t dot = 0;
  for (std::size_t i = kPositionChannels; i < kChannels; ++i) {
    dot += std::int64_t{point[i]} * last[i];
  }
  if (dot >= 0) return point;
  for (std::size_t i = kPositionChannels; i < kChannels; ++i) point[i] = -point[i];
  return point;
}

void write_move(Writer& out, const Table* tables, Track& track, const Point& target) {
  for (std::size_t i = 0; i < kChannels; ++i) {
    Channel& channel = track.channels[i];
    const std::int32_t move = wrapping_subtract(target[i], track.body.point[i]);
    const std::int32_t residual = wrapping_subtract(move, channel.velocity);
    write_residual(out, tables[channel.context()], channel.mirrored(residual));
    channel.learn(residual);
  }
  track.body.point = target;
}

}  // namespace

struct PackedEncoder::State {
  explicit State(int level) : coarseness(level), awake(level, false), asleep(level, true) {}

  void write_header(Writer& out, BlockKind kind) const {
    out.number(static_cast<std::uint32_t>(kind));
    out.number(coarseness);
    out.number(spacing - 1);
  }

  /// The states that do not simply carry on a track.
  [[nodiscard]] std::vector<Placement> placements(std::span<const BodyState> states) const {
    std::vector<Placement> placed;
    auto track = tracks.begin();
    for (const BodyState& state : states) {
      while (track != tracks.end() && track->body.id < state.id) ++track;
      const bool carries_on = track != tracks.end() && track->body.id == state.id &&
                              track->body.teleports == state.teleports && !state.asleep;
      if (carries_on) continue;
      placed.push_back({.id = state.id,
                        .teleports = state.teleports,
                        .asleep = state.asleep,
                        .point = (state.asleep ? asleep : awake).snap(state)});
    }
    return placed;
  }

  void write_moves(std::span<const BodyState> states) {
    const Table* tables = residual_tables();
    auto state = states.begin();
    for (Track& track : tracks) {
      while (state != states.end() && state->id < track.body.id) ++state;
      const bool given = state != states.end() && state->id == track.body.id;
      const Point& last = track.body.point;
      write_move(writer, tables, track, aligned(given ? awake.snap(*state) : held(track), last));
    }
    before_junction.clear();
  }

  /// Where a body is that has not been given since the last block.
  [[nodiscard]] Point held(const Track& track) const {
    if (before_junction.empty()) return track.body.point;
    return std::ranges::lower_bound(before_junction, track.body.id, {}, &Placement::id)->point;
  }

  [[nodiscard]] std::vector<Placement> awake_bodies() const {
    std::vector<Placement> placed;
    placed.reserve(tracks.size());
    for (const Track& track : tracks) placed.push_back(track.body);
    return placed;
  }

  [[nodiscard]] std::vector<Placement> sleeping_bodies() const {
    std::vector<Placement> placed;
    placed.reserve(sleepers.size());
    for (const auto& [id, body] : sleepers) placed.push_back(body);
    return placed;
  }

  void update_sleepers(std::span<const BodyId> removed, std::span<const Placement> placed) {
    for (const BodyId id : removed) sleepers.erase(id);
    for (const Placement& body : placed) {
      if (body.asleep) {
        sleepers[body.id] = body;
      } else {
        sleepers.erase(body.id);
      }
    }
  }

  int coarseness;
  Quantizer awake;
  Quantizer asleep;
  std::uint32_t spacing = 1;
  std::vector<Track> tracks;
  std::vector<Placement> before_junction;  // Which rounds the tracks.
  std::map<BodyId, Placement> sleepers;    // Only keyframes need them.
  Writer writer;
};

PackedEncoder::PackedEncoder(int coarseness) : state_(std::make_unique<State>(coarseness)) {
  assert(coarseness >= 0 && coarseness <= kMaxCoarseness);
}
PackedEncoder::PackedEncoder(PackedEncoder&&) noexcept = default;
PackedEncoder& PackedEncoder::operator=(PackedEncoder&&) noexcept = default;
PackedEncoder::~PackedEncoder() = default;

std::string PackedEncoder::encode(std::span<const BodyState> states,
                                  std::span<const BodyId> removed, std::uint32_t spacing) {
  State& chain = *state_;
  const std::vector<Placement> placed = chain.placements(states);
  chain.spacing = spacing;
  chain.write_header(chain.writer, BlockKind::kDelta);
  write_removed(chain.writer, removed);
  write_placements(chain.writer, placed);
  end_tracks(chain.tracks, removed, placed);
  chain.write_moves(states);
  begin_tracks(chain.tracks, placed);
  chain.update_sleepers(removed, placed);
  return chain.writer.finish();
}

void PackedEncoder::forget_motion() {
  state_->before_junction = state_->awake_bodies();
  packed::forget_motion(state_->tracks, state_->coarseness);
}

std::string PackedEncoder::bare_keyframe() const {
  Writer out;
  state_->write_header(out, BlockKind::kBareKeyframe);
  write_bare_placements(out, state_->awake_bodies());
  write_bare_placements(out, state_->sleeping_bodies());
  return out.finish();
}

std::string PackedEncoder::keyframe() const {
  const State& chain = *state_;
  std::vector<Placement> placed;
  std::ranges::merge(chain.sleeping_bodies(), chain.awake_bodies(), std::back_inserter(placed), {},
                     &Placement::id, &Placement::id);

  Writer out;
  chain.write_header(out, BlockKind::kKeyframe);
  write_placements(out, placed);
  for (const Track& track : chain.tracks) {
    for (const Channel& channel : track.channels) {
      out.signed_number(channel.velocity);
      out.signed_number(channel.last);
      out.number(channel.activity);
    }
  }
  return out.finish();
}

}  // namespace tickwire
