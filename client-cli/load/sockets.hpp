#pragma once

#include <netdb.h>

#include <cstddef>
#include <memory>

#include "tickwire/address.hpp"
#include "tickwire/session.hpp"

// Sockets by the thousand, and the limits that they meet.
namespace tickwire::cli {

/// Raises the limit on open files. It throws, saying what to change, if that is not enough.
void allow_sockets(std::size_t count);

/// What errno means for a client, with what to change if that is a limit of this machine.
client::Closed socket_failure();

class Dialler {
 public:
  /// The address is in numbers.
  explicit Dialler(const client::Address& peer);

  /// A socket that does not block, and has begun to connect. Throws Closed.
  [[nodiscard]] int dial() const;

 private:
  std::unique_ptr<addrinfo, void (*)(addrinfo*)> peer_;
};

}  // namespace tickwire::cli
