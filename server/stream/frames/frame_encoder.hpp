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
  pb::Encoding encoding = pb::PLAIN;  // Or PACKED.
  bool coarse = false;                // For thin links, and only if packed.

  /// A thin link gets a keyframe sooner without the motion in it, and a junction next.
  [[nodiscard]] bool has_bare_keyframes() const { return coarse; }
  [[nodiscard]] int coarseness() const;
};

/// The bodies that an encoder follows: the world's, or one region's.
struct Subject {
  Tick tick = 0;
  std::function<std::vector<BodyState>()> states;  // Of them all as they now are, sorted by id.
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
  /// Every body. They must be as the last frame left them. Only a junction can follow a bare one.
  virtual void append_keyframe(std::string& out, bool bare) = 0;
};

std::unique_ptr<FrameEncoder> make_frame_encoder(Format format, Subject subject);

/// The frame that follows the parts of a tick, and holds no bodies itself.
void append_closing_frame(std::string& out, Format format, Tick after, Tick tick);
void append_closing_keyframe(std::string& out, Tick tick);

}  // namespace tickwire
