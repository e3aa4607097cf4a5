#pragma once

#include <sys/epoll.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "net/os/descriptor.hpp"

namespace tickwire {

/// The clients' sockets, in an epoll set of their own. In Asio's, each packet would wake the
/// thread; here packets gather until they are asked for, and wake it only through an armed bell.
class Poller {
 public:
  Poller();

  /// Returns false if the kernel has no room. Closing a socket removes it.
  [[nodiscard]] bool add(int socket, std::uint32_t events, void* owner);
  void change(int socket, std::uint32_t events, void* owner);
  void remove(int socket);
  /// Up to `most` sockets. The result lasts until the next call.
  std::span<const epoll_event> ready(std::size_t most, std::chrono::milliseconds patience = {});

  /// A descriptor that turns readable when a socket is ready, once for each call of `arm_bell`.
  [[nodiscard]] int bell() const { return bell_.get(); }
  void arm_bell();

 private:
  Descriptor sockets_;
  Descriptor bell_;
  std::vector<epoll_event> ready_;
};

}  // namespace tickwire
