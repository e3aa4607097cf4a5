#pragma once

#include <memory>
#include <string>

#include "proto/snapshot.hpp"
#include "proto/wire.pb.h"
#include "stream/mirror.hpp"

namespace tickwire {

/// Writes the frames of one encoding, as framed messages.
class FrameEncoder {
 public:
  virtual ~FrameEncoder() = default;

  /// Give it every tick, in order.
  virtual void append_frame(std::string& out, const Snapshot& snapshot) = 0;
  /// The whole world, as of the last tick given.
  virtual void append_keyframe(std::string& out) = 0;
};

/// For PLAIN or PACKED, starting from the mirror as it is. The mirror must outlive it.
std::unique_ptr<FrameEncoder> make_frame_encoder(pb::Encoding encoding, const Mirror& mirror);

}  // namespace tickwire
