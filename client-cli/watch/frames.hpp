#pragma once

#include <functional>
#include <string>

#include "client-cli/commands.hpp"

namespace tickwire::cli {

/// Updates the client at the frame rate, and after each update calls `view`, until that returns
/// false, the time is up or the user interrupts. Throws Closed.
void run_frames(client::Client& client, const FrameOptions& options,
                const std::function<bool()>& view);

/// Measures the stream's rate and bandwidth, a second at a time.
class Meter {
 public:
  explicit Meter(const client::Client& client)
      : client_(client), since_(client.time()), before_(client.status()) {}

  /// True when it has new figures.
  bool update();
  [[nodiscard]] const std::string& rates() const { return rates_; }

 private:
  const client::Client& client_;
  client::TimePoint since_;
  client::Status before_;
  std::string rates_;
};

}  // namespace tickwire::cli
