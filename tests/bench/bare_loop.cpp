// The floor under crowd.py: a loop on CPU 0 that reads each client's input and sends it the bytes
// of a snapshot, once a tick, and does nothing else. Its clients are on CPU 1, on loopback. Usage:
// bare_loop CLIENTS INPUT_RATE SECONDS

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <ctime>
#include <deque>
#include <string>
#include <thread>

#include <fmt/format.h>

#include "net/os/poller.hpp"

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int kTickRate = 60;
constexpr std::size_t kSnapshotBytes = 120;  // As on mixer-100.
constexpr std::size_t kInputBytes = 24;

/// One end of every connection.
class Ends {
 public:
  void add(int socket) {
    const int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (!poller_.add(socket, EPOLLIN, &sockets_.emplace_back(socket))) {
      throw std::runtime_error("epoll");
    }
  }

  void read_all() {
    for (const epoll_event& event : poller_.ready(sockets_.size())) {
      recv(static_cast<Descriptor*>(event.data.ptr)->get(), bytes_.data(), bytes_.size(), 0);
    }
  }

  void write(std::size_t turn, std::size_t size) {
    send(sockets_[turn % sockets_.size()].get(), bytes_.data(), size, MSG_DONTWAIT);
  }

 private:
  Poller poller_;
  std::deque<Descriptor> sockets_;
  std::array<char, 4 << 10> bytes_{};
};

void pin_thread(int cpu) {
  cpu_set_t set{};
  CPU_SET(cpu, &set);
  checked(sched_setaffinity(0, sizeof set, &set), "sched_setaffinity");
}

double thread_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

void connect_all(int count, Ends& server, Ends& clients) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  const Descriptor listener(checked(socket(AF_INET, SOCK_STREAM, 0), "socket"));
  sockaddr_in place{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  auto* address = reinterpret_cast<sockaddr*>(&place);
  socklen_t size = sizeof place;
  checked(bind(listener.get(), address, size), "bind");
  checked(listen(listener.get(), 1), "listen");
  getsockname(listener.get(), address, &size);
  for (int i = 0; i < count; ++i) {
    const int client = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    checked(connect(client, address, size), "connect");
    clients.add(client);
    server.add(checked(accept(listener.get(), nullptr, nullptr), "accept"));
  }
}

void run(int count, int input_rate, int seconds) {
  Ends server;
  Ends clients;
  connect_all(count, server, clients);
  const auto start = Clock::now();
  const std::jthread crowd([&](const std::stop_token& stop) {
    pin_thread(1);
    for (std::size_t sent = 0; !stop.stop_requested();) {
      std::this_thread::sleep_for(400us);  // With the work, a round of `tickwire load`.
      clients.read_all();
      const double due = Seconds(Clock::now() - start).count() * input_rate * count;
      for (; static_cast<double>(sent) < due; ++sent) clients.write(sent, kInputBytes);
    }
  });

  pin_thread(0);
  const double before = thread_cpu_seconds();
  for (int tick = 1; tick <= seconds * kTickRate; ++tick) {
    std::this_thread::sleep_until(start + Seconds(tick) / kTickRate);
    server.read_all();
    for (int i = 0; i < count; ++i) server.write(i, kSnapshotBytes);
  }
  fmt::print("{{\"cores\":{:.3f}}}\n", (thread_cpu_seconds() - before) / seconds);
}

}  // namespace
}  // namespace tickwire

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw std::runtime_error("usage: bare_loop CLIENTS INPUT_RATE SECONDS");
    tickwire::run(std::stoi(argv[1]), std::stoi(argv[2]), std::stoi(argv[3]));
  } catch (const std::exception& error) {
    fmt::print(stderr, "bare_loop: {}\n", error.what());
    return 1;
  }
}
