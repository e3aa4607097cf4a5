#pragma once

#include <vector>

#include "stream/connection/connection.hpp"
#include "stream/connection/handshake.hpp"

namespace tickwire::test {

/// Welcomes everyone at once to one stream, and keeps what they send. Players count from 1.
class StreamHost : public Host {
 public:
  StreamHost(Stream& stream, std::uint64_t epoch, std::optional<std::string> token = {})
      : stream_(stream), epoch_(epoch) {
    admin_token = std::move(token);
  }

  std::unique_ptr<Membership> admit(Connection& connection, const pb::Hello& hello) override {
    pb::Welcome welcome;
    welcome.set_epoch(epoch_);
    if (wants_seat(hello)) welcome.set_player(++players_);
    connection.welcome(welcome, stream_);
    return std::make_unique<Place>(*this);
  }

  [[nodiscard]] pb::RoomList list_rooms(bool) const override { return {}; }

  std::vector<PlainInput> inputs;
  std::vector<pb::GameMessage> messages;
  std::vector<pb::Request> requests;
  bool takes_requests = true;

 private:
  struct Place : Membership {
    explicit Place(StreamHost& owner) : host(owner) {}

    void feed(const PlainInput& input) override { host.inputs.push_back(input); }
    void tell(const pb::GameMessage& message) override { host.messages.push_back(message); }
    void leave() override {}
    bool submit(pb::Request& request) override {
      if (host.takes_requests) host.requests.push_back(request);
      return host.takes_requests;
    }
    [[nodiscard]] float step_seconds() const override { return 0; }

    StreamHost& host;
  };

  Stream& stream_;
  std::uint64_t epoch_;
  std::uint32_t players_ = 0;
};

}  // namespace tickwire::test
