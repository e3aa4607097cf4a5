#include "tests/agones/mock_sidecar.hpp"

#include <thread>

#include <gtest/gtest.h>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <nlohmann/json.hpp>

namespace tickwire::test {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using Json = nlohmann::json;

MockSidecar::Reply violation(unsigned status, const std::string& what) {
  ADD_FAILURE() << "not in Agones' API: " << what;
  return {status, Json{{"message", what}}.dump()};
}

Json to_json(const MockSidecar::Counter& counter) {
  return {{"count", std::to_string(counter.count)}, {"capacity", std::to_string(counter.capacity)}};
}

class Listener {
 public:
  Listener(MockSidecar& sidecar, std::uint16_t port)
      : sidecar_(sidecar), acceptor_(io_, {asio::ip::address_v4::loopback(), port}) {
    accept();
    thread_ = std::jthread([this] { io_.run(); });
  }
  ~Listener() { io_.stop(); }

 private:
  void accept() {
    acceptor_.async_accept([this](boost::system::error_code error, tcp::socket socket) {
      boost::beast::flat_buffer buffer;
      http::request<http::string_body> request;
      if (!error) http::read(socket, buffer, request, error);
      if (!error) {
        const auto [status, body] =
            sidecar_.answer({request.method_string(), request.target(), request.body()});
        http::response<http::string_body> response(http::int_to_status(status), 11, body);
        response.chunked(true);  // As Go's server sends all but short replies.
        http::write(socket, response, error);
      }
      accept();
    });
  }

  MockSidecar& sidecar_;
  asio::io_context io_;
  tcp::acceptor acceptor_;
  std::jthread thread_;
};

}  // namespace

MockSidecar::Reply MockSidecar::answer(const agones::Request& request) {
  const std::lock_guard lock(mutex_);
  const auto& [method, path, body] = request;
  ++calls_[path];
  if (method == "POST") return body == "{}" ? change_state(path) : violation(400, path + body);
  if (method == "GET" && path == "/gameserver") return {200, game_server()};
  if (path == "/v1beta1/counters/rooms" && rooms_) {
    if (method == "GET") return {200, to_json(*rooms_).dump()};
    if (method == "PATCH") return update_counter(*rooms_, body);
  }
  return violation(404, method + " " + path);
}

MockSidecar::Reply MockSidecar::change_state(const std::string& path) {
  const std::map<std::string, std::string> states{{"/health", state_},
                                                  {"/ready", "Ready"},
                                                  {"/allocate", "Allocated"},
                                                  {"/shutdown", "Shutdown"}};
  if (!states.contains(path)) return violation(404, "POST " + path);
  if (state_ != "Shutdown") state_ = states.at(path);
  if (path == "/allocate") ++allocations_;
  return {200, "{}"};
}

MockSidecar::Reply MockSidecar::update_counter(Counter& counter, const std::string& body) {
  const Json fields = Json::parse(body);
  for (const auto& [key, text] : fields.items()) {
    const std::int64_t value = std::stoll(text.get<std::string>());
    if (key == "capacity" && value >= 0) {
      counter = {std::min(counter.count, value), value};
    } else if (key == "countDiff" && value != 0 && counter.count + value >= 0 &&
               counter.count + value <= counter.capacity) {
      counter.count += value;
    } else {
      return violation(400, body);  // Also "count", which is defined, but races with the allocator.
    }
  }
  return {200, to_json(counter).dump()};
}

std::string MockSidecar::game_server() const {
  Json self;
  self["object_meta"]["labels"]["accepting"] = accepting_;
  self["object_meta"]["annotations"] = Json::object();
  if (allocations_ > 0) {
    self["object_meta"]["annotations"]["agones.dev/last-allocated"] = std::to_string(allocations_);
  }
  self["status"] = {{"state", state_}, {"players", nullptr}, {"counters", Json::object()}};
  if (rooms_) self["status"]["counters"]["rooms"] = to_json(*rooms_);
  return self.dump();
}

agones::Sidecar MockSidecar::direct() {
  return [this](const agones::Request& request) { return answer(request).body; };
}

std::shared_ptr<void> MockSidecar::listen(std::uint16_t port) {
  return std::make_shared<Listener>(*this, port);
}

bool MockSidecar::allocate() {
  const std::lock_guard lock(mutex_);
  if (state_ != "Ready" && state_ != "Allocated") return false;
  if (rooms_ && rooms_->count >= rooms_->capacity) return false;
  if (rooms_) ++rooms_->count;
  state_ = "Allocated";
  ++allocations_;
  return true;
}

void MockSidecar::retire() {
  const std::lock_guard lock(mutex_);
  accepting_ = "no";
}

std::string MockSidecar::state() {
  const std::lock_guard lock(mutex_);
  return state_;
}

std::int64_t MockSidecar::count() {
  const std::lock_guard lock(mutex_);
  return rooms_.value_or(Counter{}).count;
}

std::int64_t MockSidecar::capacity() {
  const std::lock_guard lock(mutex_);
  return rooms_.value_or(Counter{}).capacity;
}

int MockSidecar::calls(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return calls_[path];
}

}  // namespace tickwire::test
