#pragma once

#include <optional>
#include <string>

#include "proto/wire.pb.h"
#include "proto/wire/vectors.hpp"

namespace tickwire {

pb::Close make_close(pb::Close::Code code, std::string reason);

/// Says why a camera cannot be there, if it cannot.
std::optional<std::string> camera_problem(const Floats& position);

/// Whether the client asks to be a player.
bool wants_seat(const pb::Hello& hello);

/// Says why a hello is refused, if it is. Without an admin token, nobody is let in as an admin.
std::optional<pb::Close> refusal(const pb::Hello& hello,
                                 const std::optional<std::string>& admin_token);

}  // namespace tickwire
