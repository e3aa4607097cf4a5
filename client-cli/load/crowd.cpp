#include "client-cli/load/crowd.hpp"

#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <span>
#include <system_error>

#include <fmt/core.h>

namespace tickwire::cli {
namespace {

using client::Clock;
using client::Closed;
using client::TimePoint;

// Under the smallest usual backlog, 128, past which the kernel makes a connection wait a second.
constexpr std::size_t kJoiningAtOnce = 100;
constexpr std::size_t kOtherFiles = 16;
constexpr std::size_t kReadSize = 256 << 10;
constexpr int kEventsAtOnce = 256;
constexpr int kIdleWaitMs = 10;

void allow_sockets(std::size_t count) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  if (count + kOtherFiles > files.rlim_max) {
    throw std::runtime_error(
        fmt::format("{} clients need {} open files, but the hard limit (ulimit -Hn) is {}", count,
                    count + kOtherFiles, files.rlim_max));
  }
  files.rlim_cur = std::max<rlim_t>(files.rlim_cur, count + kOtherFiles);
  setrlimit(RLIMIT_NOFILE, &files);
}

addrinfo* socket_address(const client::Address& peer) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(peer.host.c_str(), std::to_string(peer.port).c_str(), &hints, &found);
  if (error != 0) throw Closed(gai_strerror(error));
  return found;
}

Closed socket_failure() {
  if (errno == EADDRNOTAVAIL)
    return Closed("no local port is free; see net.ipv4.ip_local_port_range");
  return Closed(std::generic_category().message(errno));
}

}  // namespace

Crowd::Crowd(CrowdOptions options, Tally& tally)
    : options_(std::move(options)),
      tally_(tally),
      peer_(socket_address(options_.peer), freeaddrinfo),
      buffer_(kReadSize) {
  allow_sockets(options_.size);
  bots_.resize(options_.size);
  input_.mutable_input()->mutable_move()->Resize(2, 0);
  epoll_ = epoll_create1(EPOLL_CLOEXEC);
  if (epoll_ < 0) throw std::system_error(errno, std::generic_category(), "epoll");
}

Crowd::~Crowd() {
  for (const Bot& bot : bots_) {
    if (bot.session) close(bot.socket);
  }
  close(epoll_);
}

void Crowd::pump() {
  dial_more();
  std::array<epoll_event, kEventsAtOnce> events;
  const int ready =
      epoll_wait(epoll_, events.data(), kEventsAtOnce, options_.input_rate > 0 ? 1 : kIdleWaitMs);
  for (const epoll_event& event : std::span(events).first(std::max(ready, 0))) {
    if (event.events != EPOLLOUT) with_bot(event.data.u64, &Crowd::read);
    if ((event.events & EPOLLOUT) != 0) with_bot(event.data.u64, &Crowd::write);
  }

  const TimePoint now = Clock::now();
  send_due_inputs(now);
  if (now < next_expiry_) return;
  next_expiry_ = now + client::Session::kExpireInterval;
  for (std::size_t index = 0; index < dialled_; ++index) with_bot(index, &Crowd::expire);
}

void Crowd::with_bot(std::size_t index, void (Crowd::*action)(std::size_t)) {
  Bot& bot = bots_[index];
  try {
    if (bot.session) (this->*action)(index);
  } catch (const Closed& closed) {
    close(bot.socket);
    bot.session.reset();
    tally_.failed(index, closed.what());
  }
}

void Crowd::dial_more() {
  for (; dialled_ < std::min(bots_.size(), tally_.settled() + kJoiningAtOnce); ++dialled_) {
    const TimePoint now = Clock::now();
    bots_[dialled_].session.emplace(options_.session, now, true);
    tally_.dialled(dialled_, now);
    with_bot(dialled_, &Crowd::dial);
  }
}

void Crowd::dial(std::size_t index) {
  const int on = 1;
  const int handle = socket(peer_->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  bots_[index].socket = handle;
  if (handle < 0 || setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
      (connect(handle, peer_->ai_addr, peer_->ai_addrlen) != 0 && errno != EINPROGRESS)) {
    throw socket_failure();
  }
  watch(index, EPOLL_CTL_ADD, true);
}

void Crowd::read(std::size_t index) {
  Bot& bot = bots_[index];
  const ssize_t size = recv(bot.socket, buffer_.data(), buffer_.size(), 0);
  if (size < 0 && errno == EAGAIN) return;
  if (size < 0) throw socket_failure();
  if (size == 0) throw Closed("the server went away");

  const TimePoint now = Clock::now();
  std::string_view bytes(buffer_.data(), size);
  tally_.received(bytes.size());
  while (const pb::ServerMessage* message = bot.session->next(bytes, now)) {
    if (message->has_frame()) tally_.snapshot(index, now);
  }
}

void Crowd::write(std::size_t index) {
  Bot& bot = bots_[index];
  std::string& outgoing = bot.session->outgoing();
  if (outgoing.empty()) return;
  const ssize_t sent = send(bot.socket, outgoing.data(), outgoing.size(), MSG_NOSIGNAL);
  // A failure is left for the reader to report, since the server's reason may be waiting there.
  if (sent >= 0 || errno != EAGAIN) outgoing.erase(0, sent >= 0 ? sent : outgoing.size());
  if (bot.awaits_room == outgoing.empty()) watch(index, EPOLL_CTL_MOD, !outgoing.empty());
}

void Crowd::send_input(std::size_t index) {
  Bot& bot = bots_[index];
  if (!bot.session->welcome() || bot.awaits_room) return;
  // Each one walks in a circle of its own.
  const auto heading = static_cast<float>(index) + static_cast<float>(bot.inputs) / 60;
  pb::Input& input = *input_.mutable_input();
  input.set_sequence(++bot.inputs);
  input.set_move(0, std::cos(heading));
  input.set_move(1, std::sin(heading));
  bot.session->send(input_);
  write(index);
  tally_.sent_input();
}

void Crowd::expire(std::size_t index) {
  Bot& bot = bots_[index];
  bot.session->expire(Clock::now());
  if (!bot.awaits_room) write(index);
}

void Crowd::send_due_inputs(TimePoint now) {
  // Real players do not send in unison, so the bots take turns, evenly spread over the period.
  const auto due =
      static_cast<std::uint64_t>(client::Seconds(now - start_).count() * options_.input_rate *
                                 static_cast<double>(bots_.size()));
  if (due > next_input_ + bots_.size()) next_input_ = due - bots_.size();
  for (; next_input_ < due; ++next_input_) with_bot(next_input_ % bots_.size(), &Crowd::send_input);
}

void Crowd::watch(std::size_t index, int operation, bool for_room) {
  epoll_event event{.events = for_room ? EPOLLIN | EPOLLOUT : EPOLLIN, .data = {.u64 = index}};
  if (epoll_ctl(epoll_, operation, bots_[index].socket, &event) != 0) throw socket_failure();
  bots_[index].awaits_room = for_room;
}

}  // namespace tickwire::cli
