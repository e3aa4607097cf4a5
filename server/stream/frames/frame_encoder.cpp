#include "stream/frames/frame_encoder.hpp"

#include <span>
#include <utility>

#include "proto/packed/packed.hpp"
#include "proto/wire/vectors.hpp"
#include "stream/frames/messages.hpp"

namespace tickwire {
namespace {

void append(std::string& out, pb::Frame& frame, std::uint64_t region) {
  frame.set_region(region);
  if (region != 0) frame.clear_tick();
  append_server_message(
      out, region == 0 ? pb::ServerMessage::kFrameFieldNumber : pb::ServerMessage::kPartFieldNumber,
      frame);
}

void add_states(pb::Frame& frame, std::span<const BodyState> states) {
  for (const BodyState& state : states) {
    pb::State& out = *frame.add_states();
    out.set_id(static_cast<std::uint32_t>(state.id));
    assign(out.mutable_position(), state.position);
    assign(out.mutable_rotation(), state.rotation);
    if (state.velocity != Vec3{0}) assign(out.mutable_velocity(), state.velocity);
    if (state.angular_velocity != Vec3{0}) {
      assign(out.mutable_angular_velocity(), state.angular_velocity);
    }
    out.set_teleports(state.teleports);
    out.set_asleep(state.asleep);
  }
}

class PlainFrames final : public FrameEncoder {
 public:
  explicit PlainFrames(Subject subject) : subject_(std::move(subject)) {}

  void append_frame(std::string& out, const Changes& changes, bool) override {
    subject_.tick = changes.tick;
    frame_.Clear();
    frame_.set_tick(changes.tick);
    for (const BodyId id : changes.removed) frame_.add_removed(static_cast<std::uint32_t>(id));
    add_states(frame_, changes.states);
    append(out, frame_, subject_.region);
  }

  void append_keyframe(std::string& out, bool) override {
    frame_.Clear();
    frame_.MergeFrom(keyframe_at(subject_.tick));
    add_states(frame_, subject_.states());
    append(out, frame_, subject_.region);
  }

 private:
  Subject subject_;
  pb::Frame frame_;  // Cleared and filled again, it keeps its states' memory.
};

class PackedFrames final : public FrameEncoder {
 public:
  PackedFrames(int coarseness, const Subject& subject)
      : encoder_(coarseness), tick_(subject.tick), region_(subject.region) {
    encoder_.encode(subject.states(), {});
  }

  void append_frame(std::string& out, const Changes& changes, bool junction) override {
    const auto spacing = static_cast<std::uint32_t>(changes.tick - tick_);
    tick_ = changes.tick;
    pb::Frame frame;
    if (spacing != 1) frame.set_tick(tick_);
    frame.set_junction(junction);
    if (junction) encoder_.forget_motion();
    frame.set_packed(encoder_.encode(changes.states, changes.removed, spacing));
    append(out, frame, region_);
  }

  void append_keyframe(std::string& out, bool bare) override {
    pb::Frame frame = keyframe_at(tick_);
    frame.set_packed(bare ? encoder_.bare_keyframe() : encoder_.keyframe());
    append(out, frame, region_);
  }

 private:
  PackedEncoder encoder_;
  Tick tick_;
  std::uint64_t region_;
};

}  // namespace

int Format::coarseness() const { return coarse ? kJunctionCoarseness : 0; }

std::unique_ptr<FrameEncoder> make_frame_encoder(Format format, Subject subject) {
  if (format.encoding == pb::PLAIN) return std::make_unique<PlainFrames>(std::move(subject));
  return std::make_unique<PackedFrames>(format.coarseness(), subject);
}

pb::Frame keyframe_at(Tick tick) {
  pb::Frame frame;
  frame.set_tick(tick);
  frame.set_keyframe(true);
  return frame;
}

}  // namespace tickwire
