#pragma once

#include <optional>
#include <string>

#include "proto/wire.pb.h"

namespace tickwire {

pb::Close make_close(pb::Close::Code code, std::string reason);

/// Whether the client asks to be a player.
bool wants_seat(const pb::Hello& hello);

/// Why a hello is refused, if it is. Without an admin token, nobody is let in as an admin.
std::optional<pb::Close> refusal(const pb::Hello& hello,
                                 const std::optional<std::string>& admin_token);

}  // namespace tickwire
