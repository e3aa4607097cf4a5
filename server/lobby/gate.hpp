#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "proto/wire.pb.h"

namespace tickwire {

/// Decides who gets into a server that has a join secret.
struct Gate {
  /// The hello, with the room and the name that its token gives. Throws InputError to refuse it.
  [[nodiscard]] pb::Hello pass(pb::Hello hello, std::chrono::system_clock::time_point now) const;

  std::string secret;
  std::optional<std::string> admin_token;
};

}  // namespace tickwire
