#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace tickwire::agones {

struct Request {
  std::string method;
  std::string path;
  std::string body;  // JSON, or empty.
};

/// Makes one call to Agones' REST SDK and returns the reply's body. It throws unless that is a 200.
using Sidecar = std::function<std::string(const Request&)>;

/// The real one, on this loopback port. No call takes more than a second.
Sidecar sidecar_at(std::uint16_t port);

}  // namespace tickwire::agones
