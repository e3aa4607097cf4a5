#include "net/game/clients.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "stream/connection/handshake.hpp"

namespace tickwire {
namespace {

// One client's turn, so that somebody downloading a level does not hold up the rest.
constexpr std::size_t kMaxBytesATurn = 256 << 10;
// Closed clients that may be waiting to read why, if --max-clients is no higher.
constexpr std::size_t kClosingAtLeast = 1024;
// Checking a link is a system call, so the clients take turns.
constexpr int kExpiriesALinkCheck = std::chrono::seconds(2) / Connection::kExpiryInterval;

/// A tick's system calls leave no client in the cache. Asked for early, it comes during the next.
template <class Object>
void prefetch(const Object* object) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < sizeof(Object); at += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const char*>(object) + at);
  }
}

}  // namespace

struct Clients::Client {
  Client(Clients& all, Transport its_transport, std::string peer)
      : transport(std::move(its_transport)),
        connection(all.host_, std::chrono::steady_clock::now(),
                   [this, &all] {
                     if (!std::exchange(has_news, true)) all.with_news_.push_back(this);
                   }),
        address(std::move(peer)) {}

  /// Null takes it out of the one that it is in.
  void join(std::list<Client*>* next) {
    if (line != nullptr) line->erase(place);
    line = next;
    if (line != nullptr) place = line->insert(line->end(), this);
  }

  Transport transport;
  std::list<Client*>* line = nullptr;
  std::list<Client*>::iterator place;
  std::uint32_t interest = EPOLLIN;
  bool blocked = false;  // Writing waits for the poller.
  bool has_news = false;
  bool closing = false;
  bool gone = false;
  Connection connection;
  std::string address;
};

Clients::Clients(Host& host, std::size_t max_clients, std::size_t threads)
    : host_(host), max_clients_(max_clients), io_pool_(threads) {}

Clients::~Clients() = default;

void Clients::add(Transport transport, std::string address, std::optional<pb::Close> refusal) {
  ++traffic_.accepted;
  auto client = std::make_unique<Client>(*this, std::move(transport), std::move(address));
  if (!poller_.add(client->transport.descriptor(), client->interest, client.get())) {
    return close_log_.warn("dropped " + client->address + ": the kernel can watch no more sockets");
  }
  spdlog::debug("{} connected", client->address);
  if (!refusal && !make_place()) refusal = full();
  if (refusal) client->connection.close(std::move(*refusal));
  client->join(&silent_);
  serve(*clients_.emplace_back(std::move(client)));
  send();
}

// Otherwise strangers could lock out those who hold a token, by connecting and saying nothing.
bool Clients::make_place() {
  while (clients_.size() - closing_.size() - gone_ >= max_clients_) {
    if (silent_.empty()) return false;
    Client& oldest = *silent_.front();
    fetch(oldest);  // Its hello may be waiting for the next sweep.
    deliver(oldest);
    if (!oldest.connection.said_hello()) oldest.connection.close(full());
    serve(oldest);
  }
  return true;
}

pb::Close Clients::full() const {
  return make_close(pb::Close::SERVER_FULL,
                    fmt::format("the server is full: it takes {} clients", max_clients_));
}

void Clients::sweep() {
  const std::span<const epoll_event> events = poller_.ready(clients_.size());
  io_pool_.share(events.size(), [&events](std::size_t i) {
    if (i + 1 < events.size()) prefetch(static_cast<Client*>(events[i + 1].data.ptr));
    if ((events[i].events & EPOLLIN) != 0) fetch(*static_cast<Client*>(events[i].data.ptr));
  });
  for (const epoll_event& event : events) {
    Client& client = *static_cast<Client*>(event.data.ptr);
    if ((event.events & EPOLLOUT) != 0) client.blocked = false;
    if ((event.events & EPOLLIN) != 0) {
      deliver(client);
    } else if ((event.events & (EPOLLERR | EPOLLHUP)) != 0) {
      drop(client);
    }
    serve(client);
  }
  send();
}

void Clients::fetch(Client& client) {
  const std::size_t allowance = client.connection.read_allowance();
  if (allowance > 0) client.transport.fetch(allowance);
}

void Clients::deliver(Client& client) {
  traffic_.bytes_received += client.transport.deliver(client.connection);
}

void Clients::serve(Client& client) {
  if (client.gone) return;
  Connection& connection = client.connection;
  connection.proceed();
  if (client.line == &silent_ && connection.said_hello()) client.join(nullptr);

  if (const auto& reason = connection.close_reason(); reason && !client.closing) {
    begin_closing(client, *reason);
  }
  if (!client.blocked) client.blocked = !write(client);
  if (client.transport.ended()) return drop(client);

  std::uint32_t interest = 0;
  if (connection.read_allowance() > 0) interest |= EPOLLIN;
  if (client.blocked) interest |= EPOLLOUT;
  if (std::exchange(client.interest, interest) != interest) {
    poller_.change(client.transport.descriptor(), interest, &client);
  }
}

bool Clients::write(Client& client) {
  Transport& transport = client.transport;
  for (std::size_t turn = kMaxBytesATurn; !transport.ended();) {
    const auto views = client.connection.output(views_);
    if (views.empty()) return client.closing ? transport.finish() : transport.flush();
    if (turn == 0) break;  // Only now, so that the connection knows that output is waiting.
    const std::size_t count = transport.write(views, turn);
    if (count == 0) break;
    client.connection.wrote(count);
    traffic_.bytes_sent += count;
    turn -= count;
  }
  return false;
}

void Clients::begin_closing(Client& client, const pb::Close& reason) {
  client.closing = true;
  client.join(&closing_);
  if (closing_.size() > std::max(max_clients_, kClosingAtLeast)) drop(*closing_.front());
  ++traffic_.closes[reason.code()];
  if (reason.code() != pb::Close::SHUTTING_DOWN && reason.code() != pb::Close::LEFT) {
    close_log_.warn(fmt::format("closing {}: {}", client.address, reason.reason()));
  }
  client.transport.lift_unsent_limit();
  client.blocked = false;
}

void Clients::write_together(std::size_t first, std::size_t last) {
  if (io_pool_.helpers_for(last - first) == 0) return;
  writes_.clear();
  parts_.clear();
  for (std::size_t i = first; i < last; ++i) {
    Client& client = *with_news_[i];
    if (client.gone || client.blocked) continue;
    const auto views = client.connection.output(views_);
    if (views.empty()) continue;
    writes_.push_back({&client, parts_.size(), views.size()});
    parts_.insert(parts_.end(), views.begin(), views.end());
  }
  io_pool_.share(writes_.size(), [this](std::size_t i) {
    Write& write = writes_[i];
    const auto parts = std::span(parts_).subspan(write.first_part, write.parts);
    write.written = write.client->transport.write(parts, kMaxBytesATurn);
  });
  for (const Write& write : writes_) {
    if (write.written > 0) write.client->connection.wrote(write.written);
    traffic_.bytes_sent += write.written;
  }
}

void Clients::send() {
  // By index, since serving one client can be news for another.
  for (std::size_t i = 0, written = 0; i < with_news_.size(); ++i) {
    if (i == written) write_together(i, written = with_news_.size());
    if (i + 1 < with_news_.size()) prefetch(with_news_[i + 1]);
    Client& client = *with_news_[i];
    client.has_news = false;
    serve(client);
  }
  with_news_.clear();
  remove_gone();
}

void Clients::expire() {
  const auto now = std::chrono::steady_clock::now();
  lagging_ = 0;
  link_turn_ = (link_turn_ + 1) % kExpiriesALinkCheck;
  for (const auto& client : clients_) {
    Transport& transport = client->transport;
    if (transport.descriptor() % kExpiriesALinkCheck == link_turn_) transport.check_link();
    client->connection.expire(now);
    if (client->connection.lags()) ++lagging_;
    if (client->connection.finished()) drop(*client);
    serve(*client);
  }
  send();
}

void Clients::close_all(const pb::Close& reason) {
  for (const auto& client : clients_) client->connection.close(reason);
  send();
}

// It is removed later, because the sweep under way may still point to it.
void Clients::drop(Client& client) {
  // A write can fail before the client's last words, such as `leave`, were read.
  fetch(client);
  deliver(client);
  client.join(nullptr);
  if (!std::exchange(client.gone, true)) ++gone_;
}

void Clients::remove_gone() {
  if (std::exchange(gone_, 0) == 0) return;
  std::erase_if(clients_, [](const auto& client) {
    if (!client->gone) return false;
    spdlog::debug("{} left", client->address);
    return true;
  });
}

}  // namespace tickwire
