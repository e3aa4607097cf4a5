#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "proto/game_state.hpp"
#include "proto/snapshot.hpp"
#include "stream/messages.hpp"

namespace tickwire {

/// The whole world as of the latest snapshot, kept apart from the simulation so that bringing a
/// client up to date costs the tick nothing.
class Mirror {
 public:
  /// Definitions are numbered as they are made, so one number says which of them a client has.
  using Revision = std::uint64_t;

  void apply(const Snapshot& snapshot);

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] std::size_t body_count() const { return bodies_.size(); }
  /// Of every body, sorted by id.
  [[nodiscard]] std::vector<BodyState> states() const;
  [[nodiscard]] const GameState& game() const { return game_; }

  [[nodiscard]] Revision revision() const { return revision_; }
  /// The current definition of each body, as a framed message.
  [[nodiscard]] const std::map<Revision, SharedBytes>& definitions() const { return definitions_; }

 private:
  struct Body {
    BodyState state;
    Revision revision = 0;
  };

  void define(const pb::Body& definition);

  Tick tick_ = 0;
  Revision revision_ = 0;
  GameState game_;
  std::map<BodyId, Body> bodies_;
  std::map<Revision, SharedBytes> definitions_;
};

}  // namespace tickwire
