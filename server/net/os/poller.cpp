#include "net/os/poller.hpp"

#include <algorithm>

namespace tickwire {
namespace {

Descriptor make_set() { return Descriptor(checked(epoll_create1(EPOLL_CLOEXEC), "epoll_create")); }

int control(const Descriptor& set, int operation, int member, std::uint32_t events, void* owner) {
  epoll_event event{.events = events, .data = {.ptr = owner}};
  return epoll_ctl(set.get(), operation, member, &event);
}

}  // namespace

Poller::Poller() : sockets_(make_set()), bell_(make_set()) {
  checked(control(bell_, EPOLL_CTL_ADD, sockets_.get(), EPOLLONESHOT, nullptr), "epoll_ctl");
}

bool Poller::add(int socket, std::uint32_t events, void* owner) {
  return control(sockets_, EPOLL_CTL_ADD, socket, events, owner) == 0;
}

void Poller::change(int socket, std::uint32_t events, void* owner) {
  checked(control(sockets_, EPOLL_CTL_MOD, socket, events, owner), "epoll_ctl");
}

void Poller::remove(int socket) { control(sockets_, EPOLL_CTL_DEL, socket, 0, nullptr); }

std::span<const epoll_event> Poller::ready(std::size_t most, std::chrono::milliseconds patience) {
  ready_.resize(std::max<std::size_t>(most, 1));
  epoll_event ring{};
  epoll_wait(bell_.get(), &ring, 1, 0);  // Taking the ring disarms the bell.
  const int count = epoll_wait(sockets_.get(), ready_.data(), static_cast<int>(ready_.size()),
                               static_cast<int>(patience.count()));
  return std::span(ready_).first(std::max(count, 0));
}

void Poller::arm_bell() {
  checked(control(bell_, EPOLL_CTL_MOD, sockets_.get(), EPOLLIN | EPOLLONESHOT, nullptr),
          "epoll_ctl");
}

}  // namespace tickwire
