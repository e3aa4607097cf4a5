#include "tickwire/assembler.hpp"

#include <utility>

#include "proto/shared_shape.hpp"
#include "proto/vectors.hpp"

namespace tickwire::client {

std::optional<Update> Assembler::add(pb::ServerMessage& message, TimePoint arrival) {
  if (message.has_welcome()) {
    welcome_ = message.welcome();
    next_.first = true;
  }
  if (message.has_header()) next_.header = std::move(*message.mutable_header());
  if (message.has_event()) next_.events.push_back(std::move(*message.mutable_event()));
  if (message.has_shape()) {
    shapes_[message.shape().slot()].reset(message.mutable_shape()->release_shape());
  }
  if (message.has_body()) define(std::move(*message.mutable_body()), message.shape_slot());
  if (!message.has_frame()) return std::nullopt;

  const pb::Frame& frame = message.frame();
  next_.epoch = welcome_.epoch();
  next_.tick_rate = welcome_.tick_rate();
  next_.tick = frame.tick();
  next_.arrival = arrival;
  next_.keyframe = frame.keyframe();
  if (welcome_.encoding() == pb::PACKED) {
    read_packed(frame);
  } else {
    read_plain(frame);
  }
  return std::exchange(next_, {});
}

void Assembler::define(pb::Body body, std::uint32_t shape_slot) {
  auto& definition = next_.defined[BodyId{body.id()}];
  const auto shared = shapes_.find(shape_slot);
  definition = shared == shapes_.end() ? std::make_shared<const pb::Body>(std::move(body))
                                       : with_shared_shape(std::move(body), shared->second);
}

void Assembler::read_packed(const pb::Frame& frame) {
  if (frame.junction()) decoder_.forget_motion();
  const PackedBlock& block = decoder_.decode(frame.packed());
  next_.removed = block.removed;
  next_.states = block.states;
}

void Assembler::read_plain(const pb::Frame& frame) {
  for (const std::uint32_t id : frame.removed()) next_.removed.push_back(BodyId{id});
  next_.states.reserve(frame.states_size());
  for (const pb::State& state : frame.states()) {
    next_.states.push_back({.id = BodyId{state.id()},
                            .position = to_vec3(state.position()),
                            .rotation = to_quat(state.rotation()),
                            .velocity = to_vec3(state.velocity()),
                            .angular_velocity = to_vec3(state.angular_velocity()),
                            .teleports = state.teleports(),
                            .asleep = state.asleep()});
  }
}

}  // namespace tickwire::client
