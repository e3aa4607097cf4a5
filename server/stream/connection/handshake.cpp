#include "stream/connection/handshake.hpp"

#include <utility>

#include "common/auth/names.hpp"
#include "common/auth/secret.hpp"
#include "common/text/input_error.hpp"
#include "proto/wire/framing.hpp"

namespace tickwire {

std::optional<std::string> camera_problem(const Floats& position) {
  if (position.size() == 3 && are_finite(position)) return std::nullopt;
  return "camera: a position takes three finite numbers";
}

pb::Close make_close(pb::Close::Code code, std::string reason) {
  pb::Close close;
  close.set_code(code);
  close.set_reason(std::move(reason));
  return close;
}

bool wants_seat(const pb::Hello& hello) {
  return hello.role() == pb::PLAYER || (hello.role() == pb::ADMIN && hello.play()) ||
         !hello.resume().empty();
}

std::optional<pb::Close> refusal(const pb::Hello& hello,
                                 const std::optional<std::string>& admin_token) {
  using std::to_string;
  if (hello.version() != kProtocolVersion) {
    return make_close(pb::Close::WRONG_VERSION,
                      "the server speaks protocol version " + to_string(kProtocolVersion) +
                          ", and the client " + to_string(hello.version()));
  }
  if (!pb::Role_IsValid(hello.role())) {
    return make_close(pb::Close::BAD_MESSAGE, "there is no role " + to_string(hello.role()));
  }
  if (!pb::Encoding_IsValid(hello.encoding())) {
    return make_close(pb::Close::BAD_MESSAGE,
                      "there is no encoding " + to_string(hello.encoding()));
  }
  if (!pb::Hello::Mode_IsValid(hello.mode())) {
    return make_close(pb::Close::BAD_MESSAGE, "there is no mode " + to_string(hello.mode()));
  }
  if (auto problem = player_name_problem(hello.name())) {
    return make_close(pb::Close::BAD_MESSAGE, std::move(*problem));
  }
  if (auto problem = camera_problem(hello.camera()); problem && !hello.camera().empty()) {
    return make_close(pb::Close::BAD_MESSAGE, std::move(*problem));
  }
  if (!(hello.view_radius() >= 0)) {
    return make_close(pb::Close::BAD_MESSAGE, "viewRadius: must be 0 or more");
  }
  if (hello.role() != pb::ADMIN) return std::nullopt;
  if (!admin_token) {
    return make_close(pb::Close::UNAUTHORIZED,
                      "the server has no admin token: start it with TICKWIRE_ADMIN_TOKEN set");
  }
  if (!matches_in_constant_time(hello.token(), *admin_token)) {
    return make_close(pb::Close::UNAUTHORIZED, hello.token().empty()
                                                   ? "the admin role needs the admin token"
                                                   : "the admin token is wrong");
  }
  return std::nullopt;
}

}  // namespace tickwire
