#pragma once

#include <memory>
#include <vector>

#include "stream/cursor.hpp"
#include "stream/frames/chain.hpp"

namespace tickwire {

/// Decides which bodies each client is sent. WholeWorld sends them all, and RegionInterest those
/// near the client. All that differs between the two is behind this interface. The whole world is
/// not simply one region, as a part costs each client 5 bytes and a walk over its view each tick.
class Interest {
 public:
  virtual ~Interest() = default;

  /// Takes each snapshot after the mirror has, or null for a tick's time that passes without one.
  virtual void advance(const Snapshot* /*snapshot*/) {}
  [[nodiscard]] virtual std::unique_ptr<ChainEncoder> make_encoder(Format format) const = 0;
  /// Returns null if events and bodies are not sorted into regions.
  [[nodiscard]] virtual const Regions* regions() const { return nullptr; }

  /// Readies a cursor for a new connection. Returns whether the client can be given all the events
  /// after `cursor.events` that depend on where it was.
  virtual bool admit(Cursor& /*cursor*/, const Wishes& /*wishes*/) { return true; }
  /// Returns the bodies that the client holds once it is up to date, in no order.
  [[nodiscard]] virtual std::vector<BodyState> states(const Cursor& cursor) const = 0;

  /// Sends the definitions that are due before a keyframe. Returns false if the outbox fills first.
  virtual bool send_definitions(Cursor& cursor, Outbox& outbox) const = 0;
  virtual void send_events(const TickEvents& events, const Cursor& cursor, Outbox& out) const = 0;
  /// These two send what comes before the player's header and the frame itself.
  virtual void lead_up_to(const Delta& delta, Cursor& cursor, Outbox& outbox) const = 0;
  virtual void lead_up_to_keyframe(Chain& /*chain*/, Cursor& /*cursor*/, Outbox& /*out*/) const {}
};

std::unique_ptr<Interest> whole_world(const Mirror& mirror);
/// The mirror has had `first`, whose view radius is above zero.
std::unique_ptr<Interest> region_interest(const Mirror& mirror, const Snapshot& first,
                                          int tick_rate);

}  // namespace tickwire
