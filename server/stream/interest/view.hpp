#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "stream/connection/outbox.hpp"
#include "stream/frames/chain.hpp"
#include "stream/interest/regions.hpp"

namespace tickwire {

/// The regions that one client holds, tick by tick. It moves on with the world, however far behind
/// the client is, and keeps the past for as long as the client has yet to be sent it.
class View {
 public:
  View(PlayerId player, Vec3 focus, float radius);

  [[nodiscard]] PlayerId player() const { return player_; }
  [[nodiscard]] float radius() const { return radius_; }
  /// It counts while there is no avatar.
  void set_camera(Vec3 position) { camera_ = position; }

  /// Call it at the start and after each snapshot. A camera counts only if it `may_pan`.
  void update(Regions& regions, Tick tick, std::optional<Vec3> avatar, bool may_pan);
  void close(Regions& regions, Tick tick);
  /// Whether there was too much of the past to keep.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

  /// Of the bodies that it holds now, in no order.
  [[nodiscard]] std::vector<BodyState> states(const Regions& regions) const;

  void send_events(const TickEvents& events, Outbox& outbox) const;
  void send_parts(const Chain::Link& link, Outbox& outbox);
  /// For a newcomer: the definitions of what it holds now. Returns false if the outbox filled
  /// first.
  bool send_definitions(const Regions& regions, Tick now, Outbox& outbox);
  /// Brings a client whose last frame was `frame` to the chain's newest, which must be the present.
  void send_keyframes(const Regions& regions, Chain& chain, std::optional<Tick> frame,
                      Outbox& outbox);

 private:
  static constexpr Tick kNever = std::numeric_limits<Tick>::max();

  struct Watch {
    RegionId id;
    Tick from;
    Tick until = kNever;
    Regions::Pointer region;
    std::optional<Tick> introduced;  // Ahead of the first frame.

    [[nodiscard]] bool covers(Tick tick) const { return from <= tick && tick < until; }
    [[nodiscard]] bool open() const { return until == kNever; }
  };

  void look_around(Regions& regions, Tick tick);
  void enter(Regions& regions, const Regions::Pointer& region, Tick tick);
  void leave(Regions& regions, Watch& watch, Tick tick);
  [[nodiscard]] bool holds(RegionId region, Tick from, Tick to) const;
  void send(const Introduction& introduction, Outbox& outbox);
  void forget_up_to(Tick tick);

  PlayerId player_;
  float radius_;
  Vec3 camera_;
  std::optional<Vec3> anchor_;  // Where it last looked around from.
  std::vector<Watch> watches_;  // By region, and then by time.
  std::size_t ended_ = 0;
  bool overflowed_ = false;
  std::vector<Regions::Pointer> found_;                    // Kept for its memory.
  std::map<std::uint32_t, Definitions::Revision> shapes_;  // What is in the client's slots.
};

}  // namespace tickwire
