// What delay and packet loss cost a player, in virtual time: long_link_bench
// lossy_link.sh measures the cost of loss with the kernel's own TCP.
#include <fmt/core.h>

#include "tests/client/link_trials.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kScene = R"({"bodies": [{"motion": "kinematic", "velocity": [1, 0, 0],
                                               "shape": {"sphere": {"radius": 1}}}]})";

void measure_rise(std::chrono::milliseconds rise) {
  VirtualNetwork network(kScene, {.delay = 20ms, .jitter = 5ms});
  Client client({}, network);
  network.run(5s, client);
  network.change_link("", {.delay = 20ms + rise, .jitter = 5ms});
  const double meanwhile = snapshots_a_second(network, client, 5s);
  fmt::print(
      R"({{"delayRiseMsEachWay":{},"snapshotsPerSecond":{{"first5Seconds":{:.1f},"after":{:.1f}}}}})"
      "\n",
      rise.count(), meanwhile, snapshots_a_second(network, client, 20s));
}

void measure_loss(double loss) {
  VirtualNetwork network(kScene);
  const Seconds median = median_input_delay(network, {.delay = 40ms, .loss = loss}, 120s);
  fmt::print(R"({{"roundTripMs":80,"lossPercent":{:g},"medianInputToSnapshotMs":{:.0f}}})"
             "\n",
             100 * loss, 1000 * median.count());
}

}  // namespace
}  // namespace tickwire::test

int main() {
  for (const int rise : {50, 130, 400})
    tickwire::test::measure_rise(std::chrono::milliseconds(rise));
  for (const double loss : {0.0, 0.01, 0.02, 0.05}) tickwire::test::measure_loss(loss);
}
