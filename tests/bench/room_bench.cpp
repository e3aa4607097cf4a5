// What rooms cost with no network: memory when idle, time with walking players, a crowd at one
// spawn point, rewound rays, and memory for many copies of a prefab.
#include <malloc.h>

#include <cmath>
#include <cstdlib>
#include <deque>

#include <fmt/format.h>

#include "proto/json/json.hpp"
#include "proto/wire/vectors.hpp"
#include "room/room.hpp"
#include "tests/bench/cpu_time.hpp"

namespace tickwire {
namespace {

constexpr int kRooms = 64;
constexpr int kPlayers = 8;
constexpr int kTicks = 600;

double heap_kilobytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1000;
}

Vec3 on_grid(int index, int columns, float spacing) {
  const std::div_t cell = std::div(index, columns);
  return Vec3(cell.rem, 0, cell.quot) * spacing;
}

/// A floor with crates and balls in rows, and spawn points among them.
pb::Scene yard(int loose) {
  pb::Scene scene;
  read_json(R"({"avatar": "player", "prefabs": {"player": {"character": {}},
    "crate": {"shape": {"box": {"size": [0.8, 0.8, 0.8]}}, "mass": 10},
    "ball": {"shape": {"sphere": {"radius": 0.4}}}},
    "bodies": [{"motion": "static", "shape": {"box": {"size": [900, 1, 900]}}, "position": [0, -0.5, 0]}]})",
            scene);
  const int columns = static_cast<int>(std::ceil(std::sqrt(loose)));
  for (int i = 0; i < loose; ++i) {
    pb::Body& body = *scene.add_bodies();
    body.set_prefab(i % 2 == 0 ? "crate" : "ball");
    assign(body.mutable_position(), Vec3(0, 0.4, 0) + on_grid(i, columns, 3));
  }
  for (int i = 0; i < kPlayers; ++i) {
    assign(scene.add_spawn_points()->mutable_position(), Vec3(1.5, 0.9, 4.5) + on_grid(i, 4, 3));
  }
  return scene;
}

/// Everyone walks in a circle, and jumps now and then.
void play_tick(Room& room) {
  PlainInput input{.sequence = static_cast<std::uint32_t>(room.tick() + 1), .move = {0, -1}};
  for (std::uint32_t player = 1; player <= kPlayers; ++player) {
    input.look.x = static_cast<float>(room.tick() + 50UL * player) / 40;
    input.buttons = (room.tick() + 20UL * player) % 200 == 0 ? 1 : 0;
    room.feed(PlayerId{player}, input);
  }
  room.step();
}

void measure_rooms() {
  const pb::Scene scene = yard(20);
  const double empty = heap_kilobytes();
  std::deque<Room> rooms;
  for (int i = 0; i < kRooms; ++i) {
    Room& room = rooms.emplace_back(scene, 60);
    while (room.tick() < kTicks) room.step();
  }
  const double idle = heap_kilobytes();
  pb::Command join;
  join.mutable_join();
  for (Room& room : rooms) {
    for (int i = 0; i < kPlayers; ++i) room.apply(join);
  }
  const double start = cpu_ms();
  for (int tick = 0; tick < kTicks; ++tick) {
    for (Room& room : rooms) play_tick(room);
  }
  fmt::print(R"({{"bench":"rooms","rooms":{},"msATick":{:.2f},"idleKB":{:.0f},"busyKB":{:.0f}}})"
             "\n",
             kRooms, (cpu_ms() - start) / kTicks, (idle - empty) / kRooms,
             (heap_kilobytes() - empty) / kRooms);
}

void measure_crowd(int players) {
  pb::Scene scene = yard(0);
  scene.mutable_spawn_points()->DeleteSubrange(1, kPlayers - 1);
  Room room(scene, 60);
  pb::Command join;
  join.mutable_join();
  const double start = cpu_ms();
  for (int i = 0; i < players; ++i) room.apply(join);
  const double joined = cpu_ms();
  while (room.tick() < 60) room.step();
  fmt::print(R"({{"bench":"crowd","players":{},"joinMs":{:.1f},"msATick":{:.2f}}})"
             "\n",
             players, joined - start, (cpu_ms() - joined) / 60);
}

void measure_rewind(int bodies, int awake) {
  constexpr int kRays = 2000;
  pb::Scene scene = yard(bodies);
  for (int i = 1; i <= awake; ++i) scene.mutable_bodies(i)->set_can_sleep(false);
  Room room(scene, 60);
  while (room.tick() < 120) room.step();
  pb::Command shot;
  read_json(R"({"ray": {"from": [-5, 0.4, 3], "to": [95, 0.4, 3], "atTick": 104.5}})", shot);
  const double start = cpu_ms();
  for (int i = 0; i < kRays; ++i) room.apply(shot);
  fmt::print(R"({{"bench":"rewind","bodies":{},"awake":{},"microsecondsARay":{:.1f}}})"
             "\n",
             bodies, awake, 1e3 * (cpu_ms() - start) / kRays);
}

void measure_prefab_copies() {
  constexpr int kCopies = 5000;
  constexpr int kTriangles = 3500;
  pb::Scene scene;
  pb::Body& prefab = (*scene.mutable_prefabs())["tree"];
  prefab.set_motion(pb::Body::STATIC);
  pb::Shape::Mesh& mesh = *prefab.mutable_shape()->mutable_mesh();
  for (int i = 0; i < kTriangles + 2; ++i) {
    const Vec3 corner(std::cos(i / 20.0), i % 2 + i / 1000.0, std::sin(i / 20.0));
    for (const float number : {corner.x, corner.y, corner.z}) mesh.add_vertices(number);
    if (i < 2) continue;
    for (const int index : {i - 2, i - 1, i}) mesh.add_indices(index);
  }
  for (int i = 0; i < kCopies; ++i) {
    scene.add_bodies()->set_prefab("tree");
    assign(scene.mutable_bodies(i)->mutable_position(), on_grid(i, 70, 5));
  }
  const double empty = heap_kilobytes();
  const double start = cpu_ms();
  const Room room(scene, 60);
  fmt::print(R"({{"bench":"prefabs","copies":{},"triangles":{},"ms":{:.0f},"MB":{:.1f}}})"
             "\n",
             kCopies, kTriangles, cpu_ms() - start, (heap_kilobytes() - empty) / 1000);
}

}  // namespace
}  // namespace tickwire

int main() {
  using namespace tickwire;
  measure_rooms();
  measure_crowd(100);
  measure_crowd(1000);
  measure_rewind(20, 20);
  measure_rewind(20'000, 20);
  measure_rewind(1000, 1000);
  measure_prefab_copies();
}
