#pragma once

#include <optional>

#include "proto/packed.hpp"
#include "proto/wire.pb.h"
#include "tickwire/update.hpp"

namespace tickwire::client {

/// Gathers a session's definitions, events and frames into updates, decoding either encoding.
class Assembler {
 public:
  /// Takes what it needs out of the message. A frame completes an update. Throws PackedError.
  std::optional<Update> add(pb::ServerMessage& message, TimePoint arrival);

 private:
  void read_packed(const pb::Frame& frame);
  void read_plain(const pb::Frame& frame);

  pb::Welcome welcome_;
  PackedDecoder decoder_;
  Update next_;
};

}  // namespace tickwire::client
