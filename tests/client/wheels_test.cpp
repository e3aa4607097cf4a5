#include <gtest/gtest.h>

#include "tests/client/virtual_network.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

std::string car_park(const std::string& more) {
  return R"({"bodies": [
    {"motion": "static", "shape": {"box": {"size": [900, 1, 900]}}, "position": [0, -0.5, 0]},
    {"name": "car", "vehicle": {}, "position": [0, 0.75, 0]},
    {"name": "parked", "vehicle": {}, "position": [-20, 0.75, 0]}])" +
         more + "}";
}

TEST(Wheels, ReachEveryKindOfClientAndTurnSmoothly) {
  for (const std::string view : {"", R"(, "viewRadius": 100)"}) {
    for (const std::uint32_t rate : {60, 15}) {
      VirtualNetwork network(car_park(view), {.delay = 30ms});
      Client client({.max_rate = rate}, network);
      network.run(500ms, client);
      network.command(R"({"steer": {"name": "car", "move": [1, -0.1]}})");
      network.run(3s, client);
      const client::Body& car = *client.world().find("car");
      ASSERT_EQ(car.wheels.size(), 4);
      EXPECT_LT(car.wheels[1].steering, car.wheels[0].steering);
      EXPECT_LT(car.wheels[0].steering, -0.4);
      EXPECT_EQ(car.wheels[2].steering, 0);

      const float spin = car.wheels[2].spin + car.wheels[3].spin;
      network.run(1s, 144, [&] {
        const float before = car.wheels[2].spin;
        client.update();
        EXPECT_NEAR(car.wheels[2].spin - before, 0.1, 0.15);
      });
      const float radius = car.definition->vehicle().wheels(2).radius();
      EXPECT_NEAR((car.wheels[2].spin + car.wheels[3].spin - spin) / 2 * radius, 3, 0.15);
    }
  }
}

TEST(Wheels, OfASleepingVehicleReachALateJoiner) {
  for (const std::string view : {"", R"(, "viewRadius": 100)"}) {
    VirtualNetwork network(car_park(view), {.delay = 30ms});
    Client early({}, network);
    network.run(500ms, early);
    network.command(R"({"steer": {"name": "parked", "move": [-1, 0]}})");
    network.run(3s, early);
    Client late({}, network);
    network.run(1s, late);
    const client::Body& parked = *late.world().find("parked");
    ASSERT_TRUE(parked.state.asleep);
    ASSERT_EQ(parked.wheels.size(), 4);
    EXPECT_GT(parked.wheels[0].steering, 0.6);
    EXPECT_EQ(parked.wheels, early.world().find("parked")->wheels);
  }
}

}  // namespace
}  // namespace tickwire::test
