#pragma once

#include <cstdint>
#include <optional>

#include "proto/wire.pb.h"
#include "stream/stream.hpp"

namespace tickwire {

/// Holds a newcomer's first frame back until the definitions have reached it, so that the frame
/// does not grow old behind them, and learns from them how fast the link is.
class Probe {
 public:
  explicit Probe(bool wanted) : step_(wanted ? Step::kDue : Step::kOver) {}

  /// Adds what it has to send. Returns true once the frames may begin.
  bool advance(Stream& stream, Cursor& cursor, Outbox& outbox);
  /// The definitions have had to wait for the server, so their speed says nothing of the link.
  void spoil() { spoiled_ = spoiled_ || step_ == Step::kSending; }
  [[nodiscard]] bool awaits_receipt() const { return step_ == Step::kSent; }
  /// Returns the link's bytes a second, unless the definitions came too fast to tell.
  std::optional<double> finish(const pb::Receipt& receipt);

 private:
  enum class Step : std::uint8_t { kDue, kSending, kSent, kOver };

  Step step_;
  bool spoiled_ = false;
};

}  // namespace tickwire
