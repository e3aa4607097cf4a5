#include "common/auth/join_token.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <openssl/sha.h>
#include <jwt/jwt.hpp>

#include "common/auth/names.hpp"
#include "common/auth/secret.hpp"
#include "common/text/input_error.hpp"

namespace tickwire {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMinSecretBytes = 32;  // The size of the hash, as RFC 7518 requires.
constexpr double kLatestTime = 1e11;  // The year 5138. The present in milliseconds is beyond it.
// The clock of the service that signs a token may be this far ahead of the server's.
constexpr std::chrono::seconds kClockSkew{60};

std::string signature_of(std::string_view text, const std::string& secret) {
  const auto [hash, error] = jwt::HMACSign<jwt::algo::HS256>::sign(secret, text);
  if (error) throw InputError("the join token's signature cannot be checked", error.message());
  std::string encoded = jwt::base64_encode(hash.data(), hash.size());
  encoded.resize(jwt::base64_uri_encode(encoded.data(), encoded.size()));
  return encoded;
}

// jwt::decode parses a stranger's text before it checks the signature, and compares that with ==.
// Here nothing unsigned is parsed, and the token has no say in the algorithm.
Json signed_claims(std::string_view token, const std::string& secret) {
  if (std::ranges::count(token, '.') != 2) {
    throw InputError("the token is neither a join token nor the admin token");
  }
  const std::string_view text = token.substr(0, token.rfind('.'));
  if (!matches_in_constant_time(token.substr(text.size() + 1), signature_of(text, secret))) {
    throw InputError("the join token was not signed with this server's secret, using HS256");
  }
  const std::string_view claims = text.substr(text.find('.') + 1);
  return Json::parse(jwt::base64_uri_decode(claims.data(), claims.size()), nullptr, false);
}

std::string text_claim(const Json& claims, const std::string& name) {
  if (claims.contains(name) && claims[name].is_string()) return claims[name];
  throw InputError("the join token needs " + quote(name) + ", as a string");
}

std::chrono::sys_seconds time_claim(const Json& claims, const std::string& name) {
  const double time =
      claims.contains(name) && claims[name].is_number() ? claims[name].get<double>() : -1;
  if (time < 0 || time > kLatestTime) {
    throw InputError("the join token needs " + quote(name) + ", in seconds since 1970");
  }
  return std::chrono::sys_seconds(std::chrono::seconds(static_cast<std::int64_t>(time)));
}

bool flag_claim(const Json& claims, const std::string& name) {
  if (!claims.contains(name)) return false;
  if (claims[name].is_boolean()) return claims[name];
  throw InputError("the join token's " + quote(name) + " must be true or false");
}

// RFC 7519, 4.1.3: the claim is one name or a list, and a service that is not named must refuse.
void check_audience(const Json& claims, const std::string& audience) {
  if (!claims.contains("aud")) return;
  const Json& named = claims["aud"];
  const Json ours = audience;
  if (named.is_array() ? std::find(named.begin(), named.end(), ours) != named.end()
                       : named == ours) {
    return;
  }
  throw InputError(R"(the join token is for another service: its "aud" does not name )" +
                   quote(audience));
}

void check(const Grant& grant) {
  if (grant.role != "player" && grant.role != "spectator") {
    throw InputError(R"(a join token's role is "player" or "spectator", not )" + quote(grant.role));
  }
  if (grant.player.empty() || grant.room.empty()) {
    throw InputError("a join token must name a player and a room");
  }
  for (const auto& problem : {player_name_problem(grant.player), room_name_problem(grant.room)}) {
    if (problem) throw InputError("the join token", *problem);
  }
}

}  // namespace

std::optional<std::string> join_secret_from_environment() {
  const std::string name = "TICKWIRE_JOIN_SECRET";
  // A script's variable that came out empty must not leave the server open.
  if (std::getenv(name.c_str()) == nullptr && std::getenv((name + "_FILE").c_str()) == nullptr) {
    return std::nullopt;
  }
  std::string secret = secret_from_environment(name).value_or("");
  if (secret.size() >= kMinSecretBytes) return secret;
  throw InputError(name, "the secret needs at least " + std::to_string(kMinSecretBytes) +
                             " bytes: make one with `openssl rand -hex 32`");
}

std::string sign_join_token(const Grant& grant, const std::string& secret) {
  check(grant);
  jwt::jwt_object token{jwt::params::algorithm(jwt::algorithm::HS256), jwt::params::secret(secret)};
  token.add_claim("player", grant.player)
      .add_claim("room", grant.room)
      .add_claim("role", grant.role)
      .add_claim("exp", grant.expires.time_since_epoch().count());
  if (grant.crowd) token.add_claim("crowd", true);
  try {
    return token.signature();
  } catch (const Json::type_error&) {
    throw InputError("a player's name must be UTF-8");
  }
}

Grant verify_join_token(std::string_view token, const std::string& secret,
                        const std::string& audience, std::chrono::system_clock::time_point now) {
  const Json claims = signed_claims(token, secret);
  check_audience(claims, audience);
  Grant grant{text_claim(claims, "player"), text_claim(claims, "room"), text_claim(claims, "role"),
              time_claim(claims, "exp"), flag_claim(claims, "crowd")};
  check(grant);
  const auto second = std::chrono::floor<std::chrono::seconds>(now);
  if (second >= grant.expires) {
    throw InputError("the join token expired " + std::to_string((second - grant.expires).count()) +
                     " s ago");
  }
  if (claims.contains("nbf") && second + kClockSkew < time_claim(claims, "nbf")) {
    throw InputError("the join token is not valid yet");
  }
  return grant;
}

// The signature is left out, since some algorithms have several for one text.
std::string digest_of_join_token(std::string_view token) {
  const std::string_view text = token.substr(0, token.rfind('.'));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return jwt::base64_encode(reinterpret_cast<const char*>(digest.data()), digest.size());
}

}  // namespace tickwire
