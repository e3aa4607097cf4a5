#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "proto/wire.pb.h"
#include "tickwire/frame_reader.hpp"
#include "tickwire/region_assembler.hpp"
#include "tickwire/update.hpp"

namespace tickwire::client {

/// Gathers a session's definitions, events and frames into updates, decoding either encoding.
class Assembler {
 public:
  /// Takes what it needs out of the message. A frame completes an update. Throws PackedError.
  std::optional<Update> add(pb::ServerMessage& message, TimePoint arrival);

 private:
  void define(pb::Body body, std::uint32_t shape_slot);

  pb::Welcome welcome_;
  FrameReader reader_;
  RegionAssembler regions_;
  std::map<std::uint32_t, std::shared_ptr<const pb::Shape>> shapes_;  // The key is the slot.
  Update next_;
};

}  // namespace tickwire::client
