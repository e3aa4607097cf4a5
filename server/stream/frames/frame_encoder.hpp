#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "proto/wire.pb.h"
#include "proto/wire/snapshot.hpp"

namespace tickwire {

struct Format {
  pb::Encoding encoding = pb::PLAIN;  // It is PLAIN or PACKED.
  bool coarse = false;                // Only packed frames on thin links are coarse.

  /// A thin link gets a keyframe sooner without the motion in it, and a junction next.
  [[nodiscard]] bool has_bare_keyframes() const { return coarse; }
  [[nodiscard]] int coarseness() const;
};

/// The bodies that an encoder follows: the world's, or one region's.
struct Subject {
  Tick tick = 0;
  std::function<std::vector<BodyState>()> states;  // It gives them all as they now are, by id.
  std::uint64_t region = 0;
};

/// What has changed since the frame before. The lists are as a Snapshot's.
struct Changes {
  Tick tick = 0;
  std::span<const BodyState> states;
  std::span<const BodyId> removed;
};

/// Writes the frames of one format, or one region's parts of them, as framed messages.
class FrameEncoder {
 public:
  virtual ~FrameEncoder() = default;

  /// A junction can follow any encoder's frame of the tick that this one's last frame had.
  virtual void append_frame(std::string& out, const Changes& changes, bool junction) = 0;
  /// The bodies must be as the last frame left them. Only a junction can follow a bare keyframe.
  virtual void append_keyframe(std::string& out, bool bare) = 0;
};

std::unique_ptr<FrameEncoder> make_frame_encoder(Format format, Subject subject);

/// Returns a keyframe without bodies.
pb::Frame keyframe_at(Tick tick);

}  // namespace tickwire
