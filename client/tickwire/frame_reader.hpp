#pragma once

#include "proto/packed/packed.hpp"
#include "proto/wire.pb.h"

namespace tickwire::client {

/// Reads the bodies out of a chain of frames, or of one region's parts, in either encoding.
class FrameReader {
 public:
  /// The result lasts until the next call. Throws PackedError.
  const PackedBlock& read(const pb::Frame& frame);

 private:
  PackedDecoder decoder_;
  PackedBlock plain_;
};

}  // namespace tickwire::client
