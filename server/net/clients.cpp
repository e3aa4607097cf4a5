#include "net/clients.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "stream/handshake.hpp"

namespace tickwire {
namespace {

// One client's turn, so that somebody downloading a level does not hold up the rest.
constexpr std::size_t kMaxBytesATurn = 256 << 10;

}  // namespace

struct Clients::Client {
  Client(Clients& all, Channel link, std::string peer)
      : channel(std::move(link)),
        connection(all.host_, std::chrono::steady_clock::now(),
                   [this, &all] {
                     if (!std::exchange(has_news, true)) all.with_news_.push_back(this);
                   }),
        address(std::move(peer)) {}

  Channel channel;
  std::uint32_t interest = EPOLLIN;
  bool blocked = false;  // Writing waits for the poller.
  bool has_news = false;
  bool closing = false;
  bool gone = false;
  Connection connection;
  std::string address;
};

Clients::Clients(Host& host, std::size_t max_clients) : host_(host), max_clients_(max_clients) {}

Clients::~Clients() = default;

void Clients::add(Channel channel, std::string address) {
  ++traffic_.accepted;
  auto client = std::make_unique<Client>(*this, std::move(channel), std::move(address));
  if (!poller_.add(client->channel.descriptor(), client->interest, client.get())) {
    return close_log_.warn("dropped " + client->address + ": the kernel can watch no more sockets");
  }
  spdlog::debug("{} connected", client->address);
  if (clients_.size() - closing_ >= max_clients_) {
    client->connection.close(
        make_close(pb::Close::SERVER_FULL,
                   fmt::format("the server is full: it takes {} clients", max_clients_)));
  }
  serve(*client);
  clients_.push_back(std::move(client));
}

void Clients::sweep() {
  for (const epoll_event& event : poller_.ready(clients_.size())) {
    Client& client = *static_cast<Client*>(event.data.ptr);
    if ((event.events & EPOLLOUT) != 0) client.blocked = false;
    if ((event.events & EPOLLIN) != 0) {
      read(client);
    } else if ((event.events & (EPOLLERR | EPOLLHUP)) != 0) {
      drop(client);
    }
    serve(client);
  }
  send();
}

void Clients::read(Client& client) {
  const std::size_t size = std::min(read_buffer_.size(), client.connection.read_allowance());
  if (size == 0) return;
  const auto [bytes, on_wire] = client.channel.read(std::span(read_buffer_).first(size));
  traffic_.bytes_received += on_wire;
  if (client.channel.got_text()) {
    client.connection.close(
        make_close(pb::Close::BAD_MESSAGE, "WebSocket messages must be binary"));
  }
  client.connection.receive(bytes, on_wire - std::min(on_wire, bytes.size()));
}

void Clients::serve(Client& client) {
  if (client.gone) return;
  Connection& connection = client.connection;
  connection.proceed();

  if (const auto& reason = connection.close_reason(); reason && !client.closing) {
    begin_closing(client, *reason);
  }
  if (!client.blocked) client.blocked = !write(client);
  if (client.channel.ended()) return drop(client);

  std::uint32_t interest = 0;
  if (connection.read_allowance() > 0) interest |= EPOLLIN;
  if (client.blocked) interest |= EPOLLOUT;
  if (std::exchange(client.interest, interest) != interest) {
    poller_.change(client.channel.descriptor(), interest, &client);
  }
}

bool Clients::write(Client& client) {
  Channel& channel = client.channel;
  for (std::size_t turn = kMaxBytesATurn; !channel.ended();) {
    const auto views = client.connection.output(views_);
    if (views.empty()) return client.closing ? channel.finish() : channel.flush();
    if (turn == 0) break;  // Only now, so that the connection knows that output is waiting.
    const std::size_t count = channel.write(views, turn);
    if (count == 0) break;
    client.connection.wrote(count);
    traffic_.bytes_sent += count;
    turn -= count;
  }
  return false;
}

void Clients::begin_closing(Client& client, const pb::Close& reason) {
  client.closing = true;
  ++closing_;
  ++traffic_.closes[reason.code()];
  if (reason.code() != pb::Close::SHUTTING_DOWN && reason.code() != pb::Close::LEFT) {
    close_log_.warn(fmt::format("closing {}: {}", client.address, reason.reason()));
  }
  client.channel.lift_unsent_limit();
  client.blocked = false;
}

void Clients::send() {
  // By index, since serving one client can be news for another.
  for (std::size_t i = 0; i < with_news_.size(); ++i) {
    Client& client = *with_news_[i];
    client.has_news = false;
    serve(client);
  }
  with_news_.clear();
  remove_gone();
}

void Clients::expire() {
  const auto now = std::chrono::steady_clock::now();
  for (const auto& client : clients_) {
    client->connection.expire(now);
    if (client->connection.finished()) drop(*client);
    serve(*client);
  }
  send();
}

void Clients::close_all(const pb::Close& reason) {
  for (const auto& client : clients_) client->connection.close(reason);
  send();
}

std::size_t Clients::lagging() const {
  return std::ranges::count_if(clients_,
                               [](const auto& client) { return client->connection.lags(); });
}

// It is removed later, because the sweep under way may still point to it.
void Clients::drop(Client& client) {
  read(client);  // A write can fail before the client's last words, such as `leave`, were read.
  any_gone_ = client.gone = true;
}

void Clients::remove_gone() {
  if (!std::exchange(any_gone_, false)) return;
  std::erase_if(clients_, [this](const auto& client) {
    if (!client->gone) return false;
    spdlog::debug("{} left", client->address);
    if (client->closing) --closing_;
    return true;
  });
}

}  // namespace tickwire
