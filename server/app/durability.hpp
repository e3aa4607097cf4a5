#pragma once

#include <memory>
#include <optional>
#include <string>

#include "checkpoint/keeper.hpp"
#include "lobby/lobby.hpp"
#include "room/room.hpp"

namespace tickwire {

/// Has a lobby reopen the rooms in the folder, and remove those that end. Throws an InputError that
/// names the file if one is damaged, or if its scene is not among the options'.
void keep_rooms(LobbyOptions& options, Keeper& keeper);

/// The room's checkpoint, if it has one. Throws InputError if that is of another scene than
/// `label`'s.
std::optional<pb::Checkpoint> find_checkpoint(Keeper& keeper, const std::string& room,
                                              const pb::Checkpoint& label);

/// The same source, whose room is saved every so many ticks and when it is destroyed. A room that
/// has failed is not saved again.
std::shared_ptr<TickSource> with_checkpoints(std::shared_ptr<TickSource> source, Room& room,
                                             Keeper& keeper, const std::string& name,
                                             pb::Checkpoint label, Tick interval);

}  // namespace tickwire
