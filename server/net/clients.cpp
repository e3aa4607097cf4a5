#include "net/clients.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <limits>
#include <utility>

#include <spdlog/spdlog.h>

#include "stream/handshake.hpp"

namespace tickwire {
namespace {

// What the kernel may hold unsent. It bounds the lag of a client that never acknowledges.
constexpr int kMaxUnsent = 16 << 10;
// One client's turn, so that somebody downloading a level does not hold up the rest.
constexpr std::size_t kMaxBytesATurn = 256 << 10;
// Finds the dead links of clients that are sent nothing.
constexpr int kKeepAliveSeconds = 60;

void set_option(const Descriptor& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

bool try_again_later() { return errno == EAGAIN || errno == EINTR; }

ssize_t write_gathered(const Descriptor& socket, std::span<const std::string_view> views,
                       std::size_t limit) {
  constexpr int kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;
  if (views.size() == 1) {  // The usual case, which spares the kernel copying a header.
    return ::send(socket.get(), views[0].data(), std::min(views[0].size(), limit), kFlags);
  }
  std::array<iovec, Outbox::kMaxChunks> parts;
  msghdr message{.msg_iov = parts.data()};
  for (const std::string_view view : views) {
    const std::size_t size = std::min(view.size(), limit);
    parts[message.msg_iovlen++] = {const_cast<char*>(view.data()), size};
    limit -= size;
  }
  return sendmsg(socket.get(), &message, kFlags);
}

}  // namespace

struct Clients::Client {
  Sender id;
  Descriptor socket;
  std::uint32_t interest = EPOLLIN;
  bool blocked = false;  // Writing waits for the poller.
  bool closing = false;
  bool gone = false;
  Connection connection;
  std::string address;
};

Clients::Clients(Host& host, Simulation& simulation, std::size_t max_clients)
    : host_(host), simulation_(simulation), max_clients_(max_clients) {}

Clients::~Clients() = default;

void Clients::add(Descriptor socket, std::string address) {
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kMaxUnsent);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, kKeepAliveSeconds);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  auto client = std::make_unique<Client>(
      Client{.id = Sender{++traffic_.accepted},
             .socket = std::move(socket),
             .connection = Connection(host_, std::chrono::steady_clock::now()),
             .address = std::move(address)});
  if (!poller_.add(client->socket.get(), client->interest, client.get())) {
    return close_log_.warn("dropped " + client->address + ": the kernel can watch no more sockets");
  }
  spdlog::debug("{} connected", client->address);
  if (clients_.size() - closing_ >= max_clients_) {
    client->connection.close(
        make_close(pb::Close::SERVER_FULL,
                   fmt::format("the server is full: it takes {} clients", max_clients_)));
    serve(*client);
  }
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
  remove_gone();
}

void Clients::read(Client& client) {
  const std::size_t size = std::min(read_buffer_.size(), client.connection.read_allowance());
  if (size == 0) return;
  const ssize_t count = recv(client.socket.get(), read_buffer_.data(), size, MSG_DONTWAIT);
  if (count > 0) {
    traffic_.bytes_received += count;
    client.connection.receive({read_buffer_.data(), static_cast<std::size_t>(count)});
  } else if (count == 0 || !try_again_later()) {
    drop(client);
  }
}

void Clients::serve(Client& client) {
  if (client.gone) return;
  Connection& connection = client.connection;
  auto& requests = connection.requests();
  while (!requests.empty() && simulation_.submit(client.id, requests.front())) requests.pop_front();

  if (const auto& reason = connection.close_reason(); reason && !client.closing) {
    begin_closing(client, *reason);
  }
  if (!client.blocked) write(client);

  std::uint32_t interest = 0;
  if (connection.read_allowance() > 0) interest |= EPOLLIN;
  if (client.blocked) interest |= EPOLLOUT;
  if (std::exchange(client.interest, interest) != interest) {
    poller_.change(client.socket.get(), interest, &client);
  }
}

void Clients::write(Client& client) {
  for (std::size_t turn = kMaxBytesATurn;;) {
    const auto views = client.connection.output(views_);
    if (views.empty()) {
      // Closing outright would answer further input with a reset, which can destroy the reason.
      if (client.closing) shutdown(client.socket.get(), SHUT_WR);
      return;
    }
    if (turn == 0) break;  // Only now, so that the connection knows that output is waiting.
    const ssize_t count = write_gathered(client.socket, views, turn);
    if (count < 0 && !try_again_later()) return drop(client);
    if (count < 0) break;
    client.connection.wrote(count);
    traffic_.bytes_sent += count;
    turn -= count;
  }
  client.blocked = true;
}

void Clients::begin_closing(Client& client, const pb::Close& reason) {
  client.closing = true;
  ++closing_;
  ++traffic_.closes[reason.code()];
  if (reason.code() != pb::Close::SHUTTING_DOWN) {
    close_log_.warn(fmt::format("closing {}: {}", client.address, reason.reason()));
  }
  // Lets the reason into the kernel even if the client is not reading.
  set_option(client.socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, std::numeric_limits<int>::max());
  client.blocked = false;
}

void Clients::reply(Sender sender, const pb::Reply& reply) {
  const auto found = std::ranges::lower_bound(clients_, sender, {}, &Client::id);
  if (found != clients_.end() && (*found)->id == sender) (*found)->connection.reply(reply);
}

void Clients::send() {
  for (const auto& client : clients_) serve(*client);
  remove_gone();
}

void Clients::expire() {
  const auto now = std::chrono::steady_clock::now();
  for (const auto& client : clients_) {
    client->connection.expire(now);
    if (client->connection.finished()) drop(*client);
  }
  send();
}

void Clients::close_all(const pb::Close& reason) {
  for (const auto& client : clients_) client->connection.close(reason);
  send();
}

// It is removed later, because the sweep under way may still point to it.
void Clients::drop(Client& client) { any_gone_ = client.gone = true; }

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
