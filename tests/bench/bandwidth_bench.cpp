// What a client receives, and what coding it costs: bandwidth_bench SCENE.json...
// Prints a line of JSON for each scene. Bytes are those of the server's own frames, framing
// included, from the first tick after the keyframe.
#include <filesystem>
#include <span>

#include <fmt/core.h>

#include "proto/json/json.hpp"
#include "proto/wire/framing.hpp"
#include "room/room.hpp"
#include "scene/load.hpp"
#include "stream/frames/frame_encoder.hpp"
#include "tests/bench/cpu_time.hpp"
#include "tickwire/assembler.hpp"
#include "tickwire/replica.hpp"

namespace tickwire {
namespace {

constexpr int kTickRate = 60;
constexpr int kTicks = 600;

using Run = std::vector<std::shared_ptr<const Snapshot>>;

Run simulate(const std::filesystem::path& scene) {
  Room room(load_scene(scene), kTickRate);
  Run run{room.snapshot()};
  while (room.tick() < kTicks) run.push_back(room.step());
  return run;
}

template <class Work>
double cpu_ms_a_tick(const Work& work) {
  const double start = cpu_ms();
  work();
  return (cpu_ms() - start) / kTicks;
}

struct Encoded {
  std::string first_keyframe;
  std::string frames;
  double ms = 0;
};

Encoded encode(const Run& run, pb::Encoding encoding) {
  const auto encoder = make_frame_encoder({encoding}, {.states = [&] { return run[0]->states; }});
  Encoded encoded;
  encoder->append_keyframe(encoded.first_keyframe, /*bare=*/false);
  encoded.ms = cpu_ms_a_tick([&] {
    for (const auto& next : std::span(run).subspan(1)) {
      encoder->append_frame(encoded.frames, {next->tick, next->states, next->removed},
                            /*junction=*/false);
    }
  });
  return encoded;
}

/// Calls `use` with each update that a client would make of the packed frames.
template <class Use>
void decode(const Encoded& packed, const Use& use) {
  client::Assembler assembler;
  pb::ServerMessage message;
  message.mutable_welcome()->set_encoding(pb::PACKED);
  message.mutable_welcome()->set_tick_rate(kTickRate);
  assembler.add(message, {});
  MessageReader reader(kMaxServerMessage);
  Tick tick = 0;
  for (std::string_view bytes : {std::string_view(packed.first_keyframe), {packed.frames}}) {
    while (const auto frame = reader.next(bytes)) {
      message.ParseFromArray(frame->data(), static_cast<int>(frame->size()));
      message.mutable_frame()->set_tick(tick++);
      if (auto update = assembler.add(message, {})) use(std::move(*update));
    }
  }
}

void measure(const std::filesystem::path& scene) {
  const Run run = simulate(scene);
  double states = 0;
  for (const auto& next : std::span(run).subspan(1))
    states += static_cast<double>(next->states.size());
  const auto per_body = [&](const Encoded& encoded) {
    return static_cast<double>(encoded.frames.size()) / std::max(states, 1.0);
  };

  const Encoded packed = encode(run, pb::PACKED);
  const double decode_ms = cpu_ms_a_tick([&] { decode(packed, [](const client::Update&) {}); });
  client::Replica world;
  const double client_ms = cpu_ms_a_tick([&] {
    decode(packed, [&](client::Update update) {
      world.receive(std::move(update));
      world.advance(client::TimePoint(std::chrono::milliseconds(8)));
    });
  });
  float error = 0;
  decode(packed, [&](const client::Update& update) {
    const std::vector<BodyState>& truth = run[update.tick]->states;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      const Vec3 off = glm::abs(update.states.at(i).position - truth[i].position);
      error = std::max({error, off.x, off.y, off.z});
    }
  });

  std::string name;
  append_json(name, scene.stem().string());
  fmt::print(R"({{"scene":{},"ticks":{},"movingBodies":{:.0f},"bytesPerBodyPerTick":{:.3f},)"
             R"("plainBytesPerBodyPerTick":{:.1f},"maxErrorMm":{:.3f},"encodeMs":{:.4f},)"
             R"("decodeMs":{:.4f},"decodeAndInterpolateMs":{:.4f}}})"
             "\n",
             name, kTicks, states / kTicks, per_body(packed), per_body(encode(run, pb::PLAIN)),
             error * 1000, packed.ms, decode_ms, client_ms);
}

}  // namespace
}  // namespace tickwire

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw std::runtime_error("usage: bandwidth_bench SCENE.json...");
    for (const char* scene : std::span(argv + 1, argc - 1)) tickwire::measure(scene);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
