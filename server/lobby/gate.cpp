#include "lobby/gate.hpp"

#include <strings.h>

#include "common/auth/join_token.hpp"
#include "common/auth/secret.hpp"
#include "common/text/input_error.hpp"

namespace tickwire {

pb::Hello Gate::pass(pb::Hello hello, std::chrono::system_clock::time_point now) const {
  // A resume token is proof enough: the lobby gives it only the seat that it was issued for.
  if (!hello.resume().empty()) return hello;
  if (admin_token && matches_in_constant_time(hello.token(), *admin_token)) return hello;
  if (hello.token().empty()) throw InputError("this server needs a join token or the admin token");

  const Grant grant = verify_join_token(hello.token(), secret, now);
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
  return hello;
}

}  // namespace tickwire
