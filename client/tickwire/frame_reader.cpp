#include "tickwire/frame_reader.hpp"

#include "proto/wire/vectors.hpp"

namespace tickwire::client {

const PackedBlock& FrameReader::read(const pb::Frame& frame) {
  if (!frame.packed().empty()) {
    if (frame.junction()) decoder_.forget_motion();
    return decoder_.decode(frame.packed());
  }
  plain_.removed.clear();
  plain_.states.clear();
  for (const std::uint32_t id : frame.removed()) plain_.removed.push_back(BodyId{id});
  for (const pb::State& state : frame.states()) {
    plain_.states.push_back({.id = BodyId{state.id()},
                             .position = to_vec3(state.position()),
                             .rotation = to_quat(state.rotation()),
                             .velocity = to_vec3(state.velocity()),
                             .angular_velocity = to_vec3(state.angular_velocity()),
                             .teleports = state.teleports(),
                             .asleep = state.asleep()});
  }
  return plain_;
}

}  // namespace tickwire::client
