#include "lobby/gate.hpp"

#include <strings.h>

#include "common/auth/secret.hpp"
#include "common/text/input_error.hpp"

namespace tickwire {

Gate::Gate(std::string secret, std::optional<std::string> admin_token, std::string audience,
           Clock clock)
    : secret_(std::move(secret)),
      admin_token_(std::move(admin_token)),
      audience_(std::move(audience)),
      clock_(std::move(clock)) {}

Admission Gate::pass(pb::Hello hello) const {
  // A resume token is proof enough: the lobby gives it only the seat that it was issued for.
  if (!hello.resume().empty()) return {hello};
  if (admin_token_ && matches_in_constant_time(hello.token(), *admin_token_)) return {hello};
  if (hello.token().empty()) throw InputError("this server needs a join token or the admin token");

  const Grant grant = verify_join_token(hello.token(), secret_, audience_, clock_());
  if (hello.role() != (grant.role == "player" ? pb::PLAYER : pb::SPECTATOR)) {
    throw InputError("the join token is only for the role " + quote(grant.role));
  }
  const bool names_another =
      !hello.room().empty() && strcasecmp(hello.room().c_str(), grant.room.c_str()) != 0;
  if (names_another || hello.mode() == pb::Hello::QUICK) {
    throw InputError("the join token is only for the room " + quote(grant.room));
  }
  hello.set_room(grant.room);
  hello.set_name(grant.player);
  if (grant.crowd) return {hello};

  pb::Ticket ticket;
  ticket.set_pass(digest_of_join_token(hello.token()));
  ticket.set_expires(grant.expires.time_since_epoch().count());
  if (barred_.contains({ticket.expires(), ticket.pass()})) {
    throw InputError("this join token's player was removed from the room");
  }
  return {hello, ticket};
}

void Gate::bar(const pb::Ticket& ticket) {
  barred_.emplace(ticket.expires(), ticket.pass());
  const std::int64_t now = std::chrono::system_clock::to_time_t(clock_());
  barred_.erase(barred_.begin(), barred_.lower_bound({now, ""}));
}

}  // namespace tickwire
