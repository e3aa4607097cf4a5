#include "client-cli/load/bot.hpp"

#include <utility>

#include <fmt/core.h>

namespace tickwire::cli {
namespace {

using client::TimePoint;

constexpr std::chrono::milliseconds kCheckInterval{500};
constexpr std::size_t kLongestResponse = 16 << 10;

}  // namespace

Bot::Bot(std::size_t index, Traits traits, const client::Options& options, std::unique_ptr<Tls> tls,
         Tally& tally, TimePoint now)
    : index_(index), tally_(tally), session_(options, now, !traits.decodes), tls_(std::move(tls)) {
  if (traits.decodes) verifier_ = std::make_unique<Verifier>();
  if (!traits.websocket) return;
  upgrade_response_.emplace();
  websocket_.emplace(WebSocket::kClient).output() = fmt::format(
      "GET /ws HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {:021}A==\r\n\r\n",
      options.address.text(), index);
}

void Bot::receive(std::string_view bytes, TimePoint now) {
  tally_.received(bytes.size());
  std::string plain;
  if (tls_) {
    tls_->receive(bytes, plain);
    bytes = plain;
  }
  if (!websocket_) return take_in(bytes, now);
  while (upgrade_response_ && !bytes.empty()) read_upgrade_response(bytes);
  while (const auto piece = websocket_->next(bytes)) take_in(*piece, now);
  if (websocket_->ended()) throw client::Closed("the server went away");
}

void Bot::read_upgrade_response(std::string_view& bytes) {
  std::string& response = *upgrade_response_ += bytes.front();
  bytes.remove_prefix(1);
  if (!response.ends_with("\r\n\r\n") && response.size() < kLongestResponse) return;
  if (!response.starts_with("HTTP/1.1 101")) {
    throw client::Closed(fmt::format("the WebSocket was refused: {:.80}",
                                     client::printable(response.substr(0, response.find('\r')))));
  }
  upgrade_response_.reset();
}

void Bot::expire(TimePoint now) {
  if (verifier_ && joined_ && now >= next_check_) {
    session_.ping(now, true);
    next_check_ = now + kCheckInterval;
  }
  session_.expire(now);
}

std::string& Bot::outgoing() {
  if (!tls_) return plain_outgoing();
  if (tls_->established() && tls_->output().empty()) {
    std::string& plain = plain_outgoing();
    tls_->send(plain);
    plain.clear();
  }
  return tls_->output();
}

std::string& Bot::plain_outgoing() {
  if (!websocket_) return session_.outgoing();
  std::string& wire = websocket_->output();
  // While the socket is full, the rest waits in the session, which bounds it.
  if (const std::string_view said = session_.outgoing();
      wire.empty() && !said.empty() && !upgrade_response_) {
    session_.outgoing().erase(0, websocket_->frame({&said, 1}, said.size(), wire));
  }
  return wire;
}

void Bot::take_in(std::string_view bytes, TimePoint now) {
  while (pb::ServerMessage* message = session_.next(bytes, now)) {
    if (message->has_frame()) {
      tally_.snapshot(index_, message->frame().tick(), now);
      joined_ = true;
    } else if (message->has_header()) {
      tally_.input_applied(index_, message->header().last_input(), now);
    } else if (message->has_pong()) {
      tally_.pong(index_, message->pong(), session_.round_trip().value_or(client::Seconds{}), now);
    } else if (message->has_welcome()) {
      epoch_ = message->welcome().epoch();
      tally_.welcomed(index_, epoch_);
    }
    if (verifier_ && verifier_->add(*message)) tally_.matched();
  }
}

}  // namespace tickwire::cli
