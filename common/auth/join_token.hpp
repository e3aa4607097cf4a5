#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace tickwire {

inline constexpr const char* kDefaultAudience = "tickwire";

/// What a join token says. Anyone can read it; only those with the secret can write it.
struct Grant {
  std::string player;
  std::string room;
  std::string role;  // "player" or "spectator".
  std::chrono::sys_seconds expires;
  bool crowd = false;  // Any number of clients may use it at once, and each gets a seat.
};

/// Reads TICKWIRE_JOIN_SECRET or its file. Throws InputError if it is set, but empty or short.
std::optional<std::string> join_secret_from_environment();

/// A JWT, signed with HS256. Throws InputError for a grant that no server would take.
std::string sign_join_token(const Grant& grant, const std::string& secret);

/// Throws InputError, with a reason for the bearer, unless the token is good at that time.
/// A token that names audiences must name this one.
Grant verify_join_token(std::string_view token, const std::string& secret,
                        const std::string& audience, std::chrono::system_clock::time_point now);

/// Tells a verified token from all others, and cannot be used in its place.
std::string digest_of_join_token(std::string_view token);

}  // namespace tickwire
