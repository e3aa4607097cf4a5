#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "proto/vectors.hpp"
#include "proto/wire.pb.h"

namespace tickwire {

pb::Close make_close(pb::Close::Code code, std::string reason);

/// Its time depends only on the length of the guess. The secret must not be empty.
bool matches_in_constant_time(std::string_view guess, std::string_view secret);

/// Why a name is not allowed, if it is not.
std::optional<std::string> player_name_problem(std::string_view name);
std::optional<std::string> room_name_problem(std::string_view name);

bool are_finite(const Floats& numbers);
/// Why a camera cannot be there, if it cannot.
std::optional<std::string> camera_problem(const Floats& position);

/// Whether the client asks to be a player.
bool wants_seat(const pb::Hello& hello);

/// Why a hello is refused, if it is. Without an admin token, nobody is let in as an admin.
std::optional<pb::Close> refusal(const pb::Hello& hello,
                                 const std::optional<std::string>& admin_token);

}  // namespace tickwire
