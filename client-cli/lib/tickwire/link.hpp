#pragma once

#include <memory>

#include "tickwire/address.hpp"
#include "tickwire/inbox.hpp"

namespace tickwire::client {

/// One connection, and the thread that serves it. That thread stamps, decodes and acknowledges
/// snapshots, so that none of this depends on the game's frame rate.
class Link {
 public:
  Link(const Address& address, const SessionOptions& options);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  void send(pb::ClientMessage message);
  /// Everything that has come since the last call.
  Inbox take();
  /// Blocks until something has come since the last `take`, or the connection is over.
  void wait();

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace tickwire::client
