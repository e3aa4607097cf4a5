#include "tickwire/client.hpp"

#include <utility>

namespace tickwire::client {

Client::Client(Options options) : options_(std::move(options)), world_(options_.interpolation) {
  connect();
}

bool Client::update() {
  Inbox inbox = link_->take();
  time_ = Clock::now();
  status_ = std::move(inbox.status);
  for (Update& next : inbox.updates) world_.receive(std::move(next));
  world_.advance(time_);

  if (status_.closed) first_live_request_ = next_request_;
  for (const pb::Reply& reply : inbox.replies) report(reply.id(), reply.result());
  fail_lost_requests();
  return !status_.closed;
}

void Client::wait() { link_->wait(); }

void Client::send(pb::Command command, OnResult on_result) {
  pb::ClientMessage message;
  message.mutable_request()->set_id(next_request_);
  *message.mutable_request()->mutable_command() = std::move(command);
  if (on_result) awaited_[next_request_] = std::move(on_result);
  ++next_request_;
  if (!status_.closed) link_->send(std::move(message));
}

std::uint32_t Client::send_input(pb::Input input) {
  input.set_sequence(++last_input_);
  pb::ClientMessage message;
  *message.mutable_input() = std::move(input);
  if (!status_.closed) link_->send(std::move(message));
  return last_input_;
}

void Client::reconnect() {
  first_live_request_ = next_request_;
  status_ = {};
  connect();
}

void Client::connect() {
  link_.reset();
  link_ = std::make_unique<Link>(options_.address, SessionOptions{.role = options_.role,
                                                                  .encoding = options_.encoding,
                                                                  .token = options_.token,
                                                                  .timeout = options_.timeout});
}

void Client::report(std::uint32_t request, const pb::Result& result) {
  // Taken out first, since the callback may send more.
  if (const auto awaited = awaited_.extract(request)) awaited.mapped()(result);
}

void Client::fail_lost_requests() {
  while (!awaited_.empty() && awaited_.begin()->first < first_live_request_) {
    pb::Result lost;
    lost.set_error(kLost);
    report(awaited_.begin()->first, lost);
  }
}

}  // namespace tickwire::client
