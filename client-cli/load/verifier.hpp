#pragma once

#include <cstdint>
#include <map>

#include "tickwire/assembler.hpp"

namespace tickwire::cli {

/// Decodes a stream in full, and checks the world that it adds up to against the server's sums.
class Verifier {
 public:
  /// Give it every message, which it may take apart. True if that has just made a checksum match.
  /// Throws Closed if one does not, or if a frame cannot be decoded.
  bool add(pb::ServerMessage& message);

 private:
  void apply(const client::Update& update);

  client::Assembler assembler_;
  std::map<BodyId, std::uint64_t> bodies_;  // The checksum of each.
  std::uint64_t sum_ = 0;
  Tick tick_ = 0;
};

}  // namespace tickwire::cli
