#include "stream/frame_encoder.hpp"

#include <span>

#include "proto/packed.hpp"
#include "proto/vectors.hpp"

namespace tickwire {
namespace {

void append(std::string& out, const pb::Frame& frame) {
  append_server_message(out, pb::ServerMessage::kFrameFieldNumber, frame);
}

pb::Frame keyframe_at(Tick tick) {
  pb::Frame frame;
  frame.set_tick(tick);
  frame.set_keyframe(true);
  return frame;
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
  explicit PlainFrames(const Mirror& mirror) : mirror_(mirror) {}

  void append_frame(std::string& out, const Changes& changes, bool) override {
    frame_.Clear();
    frame_.set_tick(changes.tick);
    for (const BodyId id : changes.removed) frame_.add_removed(static_cast<std::uint32_t>(id));
    add_states(frame_, changes.states);
    append(out, frame_);
  }

  void append_keyframe(std::string& out) override {
    frame_.Clear();
    frame_.MergeFrom(keyframe_at(mirror_.tick()));
    add_states(frame_, mirror_.states());
    append(out, frame_);
  }

 private:
  const Mirror& mirror_;
  pb::Frame frame_;  // Cleared and filled again, it keeps its states' memory.
};

class PackedFrames final : public FrameEncoder {
 public:
  explicit PackedFrames(const Mirror& mirror) : tick_(mirror.tick()) {
    encoder_.encode(mirror.states(), {});
  }

  void append_frame(std::string& out, const Changes& changes, bool junction) override {
    const auto spacing = static_cast<std::uint32_t>(changes.tick - tick_);
    tick_ = changes.tick;
    pb::Frame frame;
    if (spacing != 1) frame.set_tick(tick_);
    frame.set_junction(junction);
    if (junction) encoder_.forget_motion();
    frame.set_packed(encoder_.encode(changes.states, changes.removed, spacing));
    append(out, frame);
  }

  void append_keyframe(std::string& out) override {
    pb::Frame frame = keyframe_at(tick_);
    frame.set_packed(encoder_.keyframe());
    append(out, frame);
  }

 private:
  PackedEncoder encoder_;
  Tick tick_;
};

}  // namespace

std::unique_ptr<FrameEncoder> make_frame_encoder(pb::Encoding encoding, const Mirror& mirror) {
  if (encoding == pb::PACKED) return std::make_unique<PackedFrames>(mirror);
  return std::make_unique<PlainFrames>(mirror);
}

}  // namespace tickwire
