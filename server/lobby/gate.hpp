#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "common/auth/join_token.hpp"
#include "proto/wire.pb.h"

namespace tickwire {

/// A client that has been let in.
struct Admission {
  pb::Hello hello;    // It has the room and the name that the join token gives.
  pb::Ticket ticket;  // It has no secret yet.
};

/// Decides who gets into a server that has a join secret.
class Gate {
 public:
  using Clock = std::function<std::chrono::system_clock::time_point()>;

  Gate(std::string secret, std::optional<std::string> admin_token,
       std::string audience = kDefaultAudience, Clock clock = std::chrono::system_clock::now);

  /// Throws InputError to refuse the client.
  [[nodiscard]] Admission pass(pb::Hello hello) const;
  /// Refuses that ticket's join token from now on.
  void bar(const pb::Ticket& ticket);

 private:
  std::string secret_;
  std::optional<std::string> admin_token_;
  std::string audience_;
  Clock clock_;
  std::set<std::pair<std::int64_t, std::string>> barred_;  // Each is a pass, after its expiry.
};

}  // namespace tickwire
