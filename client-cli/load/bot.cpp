#include "client-cli/load/bot.hpp"

#include <utility>

namespace tickwire::cli {
namespace {

using client::TimePoint;

constexpr std::chrono::milliseconds kCheckInterval{500};

}  // namespace

Bot::Bot(std::size_t index, Traits traits, const client::Options& options, std::unique_ptr<Tls> tls,
         Tally& tally, TimePoint now)
    : index_(index), tally_(tally), session_(options, now, !traits.decodes), tls_(std::move(tls)) {
  if (traits.decodes) verifier_ = std::make_unique<Verifier>();
  if (traits.websocket) {
    websocket_ = std::make_unique<WebSocketClient>(options.address.text(), index + 1);
  }
}

void Bot::receive(std::string_view bytes, TimePoint now) {
  tally_.received(bytes.size());
  std::string plain;
  if (tls_) {
    tls_->receive(bytes, plain);
    bytes = plain;
  }
  if (!websocket_) return take_in(bytes, now);
  while (!bytes.empty()) take_in(websocket_->next(bytes), now);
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
  // While the socket is full, the rest waits in the session, which bounds it.
  if (websocket_->outgoing().empty()) websocket_->send(session_.outgoing());
  return websocket_->outgoing();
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
