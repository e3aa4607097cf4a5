#pragma once

#include <cstdint>
#include <string_view>

#include "tickwire/input_sampler.hpp"

namespace tickwire::cli {

/// Turns typed characters into held keys. A terminal reports no releases, only the repeats of the
/// newest key, so a key counts as held for as long as its next repeat may take.
class Controls {
 public:
  /// `keys` is what was typed since the last call, in lower case.
  client::Input read(std::string_view keys, client::TimePoint now);

 private:
  struct Axis {
    float direction = 0;
    client::TimePoint until;

    void press(float toward, client::TimePoint now);
    void prolong(client::TimePoint now);
    [[nodiscard]] float at(client::TimePoint now) const { return now < until ? direction : 0; }
  };

  Axis x_;
  Axis z_;
};

}  // namespace tickwire::cli
