#pragma once

#include <memory>
#include <span>
#include <string>

#include "proto/snapshot.hpp"
#include "proto/wire.pb.h"
#include "stream/mirror.hpp"

namespace tickwire {

/// What has changed since the frame before. The lists are as a Snapshot's.
struct Changes {
  Tick tick = 0;
  std::span<const BodyState> states;
  std::span<const BodyId> removed;
};

/// Writes the frames of one encoding, as framed messages.
class FrameEncoder {
 public:
  virtual ~FrameEncoder() = default;

  /// A junction can follow any encoder's frame of the tick that this one's last frame had.
  virtual void append_frame(std::string& out, const Changes& changes, bool junction) = 0;
  /// The whole world. The mirror must be on the tick of the last frame.
  virtual void append_keyframe(std::string& out) = 0;
};

/// For PLAIN or PACKED, starting from the mirror as it is. The mirror must outlive it.
std::unique_ptr<FrameEncoder> make_frame_encoder(pb::Encoding encoding, const Mirror& mirror);

}  // namespace tickwire
