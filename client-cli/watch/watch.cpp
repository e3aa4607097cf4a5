#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "client-cli/commands.hpp"
#include "client-cli/interrupt.hpp"
#include "client-cli/output.hpp"
#include "client-cli/waiting.hpp"
#include "client-cli/watch/picture.hpp"
#include "client-cli/watch/terminal.hpp"
#include "proto/json.hpp"

namespace tickwire::cli {
namespace {

using client::Client;
using client::Clock;
using client::Seconds;
using client::TimePoint;

constexpr Seconds kLongestSleep{0.1};  // Before looking for an interrupt.

/// Draws the frame that the client holds. Returns false to stop.
using View = std::function<bool()>;

void run_frames(Client& client, const WatchOptions& options, const View& view) {
  const auto period = std::chrono::round<Clock::duration>(Seconds(1 / options.fps));
  const TimePoint start = client.time();
  const TimePoint end = options.seconds
                            ? start + std::chrono::round<Clock::duration>(Seconds(*options.seconds))
                            : TimePoint::max();
  for (TimePoint due = start; view();) {
    // Frames that were missed are not made up for.
    due = std::max(due + period, Clock::now());
    while (!interrupted() && Clock::now() < std::min(due, end)) {
      std::this_thread::sleep_for(
          std::min<Seconds>(std::min(due, end) - Clock::now(), kLongestSleep));
    }
    if (interrupted() || due >= end) return;
    client.update();
    if (const auto& closed = client.status().closed) throw client::Closed(*closed);
  }
}

void append_numbers(std::string& out, std::initializer_list<float> numbers) {
  for (char before = '['; const float number : numbers) {
    append_json(out += std::exchange(before, ','), number);
  }
  out += ']';
}

std::string json_line(const client::Replica& world, Seconds time) {
  std::string line =
      fmt::format(R"({{"time":{:.6f},"fromTick":{},"toTick":{},"alpha":{},"bodies":[)",
                  time.count(), world.from_tick(), world.to_tick(), world.alpha());
  for (const char* comma = ""; const auto& [id, body] : world.bodies()) {
    if (body.is_static()) continue;
    const auto& [p, q] = body.pose;
    line.append(std::exchange(comma, ",")).append(R"({"id":)");
    line += std::to_string(static_cast<std::uint32_t>(id));
    append_json(line += R"(,"name":)", body.name());
    append_numbers(line += R"(,"position":)", {p.x, p.y, p.z});
    append_numbers(line += R"(,"rotation":)", {q.x, q.y, q.z, q.w});
    if (body.definition->has_data()) append_json(line += R"(,"data":)", body.definition->data());
    line += '}';
  }
  line += R"(],"events":[)";
  for (const char* comma = ""; const pb::Event& event : world.events()) {
    append_json(line += std::exchange(comma, ","), event);
  }
  return line += "]}\n";
}

/// Measures the stream's rate and bandwidth, a second at a time.
class Meter {
 public:
  explicit Meter(const Client& client)
      : client_(client), since_(client.time()), before_(client.status()) {}

  /// True when it has new figures.
  bool update() {
    const double seconds = Seconds(client_.time() - since_).count();
    if (seconds < 1) return false;
    const client::Status& now = client_.status();
    rates_ = fmt::format(
        "{:.0f} snapshots/s  {:.1f} kB/s  ping {:.1f} ms",
        static_cast<double>(now.snapshots_received - before_.snapshots_received) / seconds,
        static_cast<double>(now.bytes_received - before_.bytes_received) / seconds / 1000,
        now.round_trip.value_or(Seconds{0}).count() * 1000);
    since_ = client_.time();
    before_ = now;
    return true;
  }

  [[nodiscard]] std::string line() const {
    const client::Replica& world = client_.world();
    return fmt::format("tick {}  alpha {:.2f}  {} bodies  {}", world.to_tick(), world.alpha(),
                       world.bodies().size(), rates_);
  }

 private:
  const Client& client_;
  TimePoint since_;
  client::Status before_;
  std::string rates_;
};

/// Arrow keys come as an escape, a bracket and a letter from A to D. Returns false to quit.
bool obey(const std::string& keys, Picture& picture, const client::Replica& world) {
  constexpr float kTurn = 0.1F;
  constexpr float kZoom = 1.2F;
  Camera& camera = picture.camera();
  for (const char key : keys) {
    if (key == 'A' || key == 'B') camera.turn(0, key == 'A' ? kTurn : -kTurn);
    if (key == 'C' || key == 'D') camera.turn(key == 'C' ? kTurn : -kTurn, 0);
    if (key == '+' || key == '=' || key == '-') camera.zoom(key == '-' ? 1 / kZoom : kZoom);
    if (key == 'f') picture.refit(world);
    if (key == 'q') return false;
  }
  return true;
}

void show_picture(Client& client, const WatchOptions& options, const std::string& caption) {
  const char* no_colour = std::getenv("NO_COLOR");
  Picture picture(no_colour == nullptr || *no_colour == '\0');
  Meter meter(client);
  Terminal terminal;
  run_frames(client, options, [&] {
    const auto [columns, rows] = Terminal::size();
    const auto bar = [width = columns](const char* style, const std::string& text) {
      return fmt::format("{} {:<{}.{}}", style, text, width - 1, width - 1);
    };
    meter.update();
    picture.follow(client.world());
    std::vector<std::string> lines = picture.draw(client.world(), columns, std::max(rows - 2, 0));
    lines.insert(lines.begin(), bar("\x1b[1m", meter.line()));
    lines.push_back(bar("\x1b[2m", caption + "   arrows turn   +/- zoom   f fit   q quit"));
    terminal.show(std::move(lines));
    return obey(terminal.typed(), picture, client.world());
  });
}

void print_status(Client& client, const WatchOptions& options) {
  Meter meter(client);
  print(meter.line() + "\n");
  run_frames(client, options, [&] {
    if (meter.update()) print(meter.line() + "\n");
    return true;
  });
}

void print_json(Client& client, const WatchOptions& options) {
  // Lines begin once there are two snapshots to be between, unless the world stands still.
  wait_until(client, [&, patience = client.time() + Seconds{0.5}] {
    return client.world().to_tick() > client.world().from_tick() || client.time() > patience;
  });
  run_frames(client, options, [&, start = client.time()] {
    print(json_line(client.world(), client.time() - start));
    return true;
  });
}

}  // namespace

void watch(const client::Options& connection, const WatchOptions& options) {
  Client client(connection);
  wait_until(client, [&] { return client.world().ready(); });
  catch_interrupts();
  if (options.json) return print_json(client, options);
  if (isatty(STDOUT_FILENO) == 0) return print_status(client, options);
  show_picture(client, options,
               options.caption.empty() ? connection.address.text() : options.caption);
}

}  // namespace tickwire::cli
