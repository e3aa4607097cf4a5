#pragma once

#include <memory>
#include <string>

#include "common/tls/tls.hpp"
#include "net/os/descriptor.hpp"

namespace tickwire {

inline constexpr const char* kHasNoTls =
    "the client speaks TLS, but the server was started without --tls-cert";

/// A new connection, on its way to whoever will serve it.
struct Arrival {
  Descriptor socket;
  std::string address;       // The peer's, for the log.
  std::unique_ptr<Tls> tls;  // Null while it is plain.
};

}  // namespace tickwire
