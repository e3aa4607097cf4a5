// Usage: checkpoint_bench [BODIES]
// What a checkpoint costs the simulation thread and the keeper's, and how long it takes to load.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include <fmt/core.h>

#include "checkpoint/format.hpp"
#include "proto/json/json.hpp"
#include "proto/wire/vectors.hpp"
#include "room/room.hpp"
#include "room/save/image.hpp"
#include "tests/bench/cpu_time.hpp"

namespace {

using namespace tickwire;

template <class Work>
double cpu_ms_of(const Work& work) {
  const double start = cpu_ms();
  work();
  return cpu_ms() - start;
}

pb::Scene field_of(int bodies, int awake) {
  pb::Scene scene;
  read_json(R"({"gravity":[0,0,0],"prefabs":{"box":{"shape":{"box":{"size":[1,1,1]}}}}})", scene);
  for (int i = 0; i < bodies; ++i) {
    pb::Body& body = *scene.add_bodies();
    body.set_prefab("box");
    assign(body.mutable_position(), Vec3(i % 300 * 3, 0, i / 300 * 3));
    if (i < awake) assign(body.mutable_velocity(), Vec3(0, 1, 0));
  }
  return scene;
}

void measure(int bodies, int awake) {
  constexpr int kRounds = 9;
  const pb::Scene scene = field_of(bodies, awake);
  Room room(scene, 60);
  for (int tick = 0; tick < 40; ++tick) room.step();
  RoomImage image;
  image.apply(room.take_changes());
  std::vector<double> taking;
  std::vector<double> encoding;
  std::string bytes;
  for (int round = 0; round < kRounds; ++round) {
    room.step();
    RoomChanges changes;
    taking.push_back(cpu_ms_of([&] { changes = room.take_changes(); }));
    image.apply(std::move(changes));
    encoding.push_back(cpu_ms_of([&] {
      google::protobuf::Arena arena;  // As the keeper has.
      auto& saved = *google::protobuf::Arena::CreateMessage<pb::Checkpoint>(&arena);
      image.write(saved);
      bytes = checkpoint::encode(saved);
    }));
  }
  std::ranges::sort(taking);
  std::ranges::sort(encoding);
  const double loading = cpu_ms_of([&] {
    const pb::Checkpoint saved = checkpoint::decode(bytes);
    const Room restored(scene, 60, &saved);
  });
  fmt::print(R"({{"bodies":{},"awake":{},"simulationMs":{:.3f},"encodeMs":{:.2f},"loadMs":{:.0f},)"
             R"("bytes":{}}})"
             "\n",
             bodies, awake, taking[kRounds / 2], encoding[kRounds / 2], loading, bytes.size());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) {
    measure(std::atoi(argv[1]), std::atoi(argv[1]));
    return 0;
  }
  measure(1'000, 1'000);
  measure(20'000, 20'000);
  measure(100'000, 1'000);
}
