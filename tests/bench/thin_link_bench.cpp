// How old the picture is on a thin link, in virtual time: thin_link_bench SHARE SCENE.json...
// The link has that share of what the scene's full stream takes, and 50 +/- 20 ms of delay each
// way. Every frame that the client draws in a minute counts, from its first. Then the link widens.
#include <algorithm>
#include <filesystem>
#include <span>

#include <fmt/core.h>

#include "proto/json/json.hpp"
#include "scene/load.hpp"
#include "tests/client/link_trials.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

constexpr Seconds kRun{60};
constexpr double kTickMs = 1000.0 / 60;

void measure(const std::filesystem::path& scene, double share) {
  VirtualNetwork network(to_json(load_scene(scene)));
  const double bandwidth = share * full_bandwidth(network);
  network.set_link({.delay = 50ms, .jitter = 20ms, .bytes_per_second = bandwidth});
  const TimePoint dialled = network.now();
  Client client({.timeout = kRun}, network);
  Seconds wait{0};
  std::vector<double> ages;
  network.run(kRun, 120, [&] {
    client.update();
    if (!client.world().ready()) {
      wait = network.now() - dialled;
      return;
    }
    const auto now = static_cast<double>(network.room().snapshot()->tick);
    ages.push_back((now - client.world().render_tick()) * kTickMs);
  });
  if (ages.empty()) throw std::runtime_error(scene.string() + ": nothing was drawn");
  std::ranges::sort(ages);

  const auto snapshots = static_cast<double>(client.status().snapshots_received);
  network.change_link("", {.delay = 50ms, .jitter = 20ms});
  const Seconds recovery = time_to_full_rate(network, client);

  std::string name;
  append_json(name, scene.stem().string());
  fmt::print(R"({{"scene":{},"share":{},"linkBytesPerSecond":{:.0f},"firstPictureSeconds":{:.2f},)"
             R"("ageMs":{{"p50":{:.0f},"p99":{:.0f},"max":{:.0f}}},"snapshotsPerSecond":{:.1f},)"
             R"("laterKeyframes":{},"reconnects":{},"secondsToFullRate":{:.1f}}})"
             "\n",
             name, share, bandwidth, wait.count(), ages[ages.size() / 2],
             ages[ages.size() * 99 / 100], ages.back(), snapshots / (kRun - wait).count(),
             network.counts().resyncs, network.dials - 2, recovery.count());
}

}  // namespace
}  // namespace tickwire::test

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::runtime_error("usage: thin_link_bench SHARE SCENE.json...");
    for (const char* scene : std::span(argv + 2, argc - 2)) {
      tickwire::test::measure(scene, std::stod(argv[1]));
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
