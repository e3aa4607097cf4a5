#include <fcntl.h>
#include <sys/stat.h>

#include <sstream>

#include <gmock/gmock.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include "proto/json/json.hpp"
#include "proto/wire/shared_shape.hpp"
#include "recording/reader.hpp"
#include "recording/recorder.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

constexpr Tick kLastTick = 20;

template <class Message>
Message parse(std::string_view json) {
  Message message;
  read_json(json, message);
  return message;
}

const std::string kScene = R"({"bodies":[{"name":"ball"}]})";
const std::string kRemove = R"({"remove":{"id":1}})";

/// One body that flies along a curve, spinning, until it is removed at the last tick.
std::shared_ptr<const Snapshot> snapshot_at(Tick tick) {
  auto snapshot = std::make_shared<Snapshot>(Snapshot{.tick = tick});
  const float time = static_cast<float>(tick) / 30;
  if (tick == 0) snapshot->defined = {std::make_shared<pb::Body>(parse<pb::Body>(R"({"id":1})"))};
  if (tick == 5) snapshot->events = {parse<pb::Event>(R"({"tick":5,"jointBroken":{"id":2}})")};
  if (tick == kLastTick) {
    snapshot->removed = {BodyId{1}};
  } else {
    snapshot->states = {{.id = BodyId{1},
                         .position = {3 * time, -time * time, 0},
                         .rotation = glm::angleAxis(2 * time, Vec3{0, 1, 0})}};
  }
  return snapshot;
}

void record_flight(Recorder& recorder) {
  for (Tick tick = 0; tick <= kLastTick; ++tick) {
    if (tick == kLastTick) {
      recorder.record(parse<pb::Command>(R"({"get":{"id":1}})"), {});
      recorder.record(parse<pb::Command>(kRemove), {});
      recorder.record(parse<pb::Command>(kRemove), parse<pb::Result>(R"({"error":"gone"})"));
    }
    recorder.record(snapshot_at(tick), 1000 + tick);
  }
}

void expect_flight(const std::string& file) {
  RecordingReader reader(file);
  EXPECT_EQ(reader.tick_rate(), 30);
  EXPECT_EQ(reader.scene().bodies(0).name(), "ball");
  for (Tick tick = 0; tick <= kLastTick; ++tick) {
    const RecordedTick read = reader.next().value();
    const Snapshot& found = *read.snapshot;
    const auto wanted = snapshot_at(tick);
    EXPECT_EQ(found.tick, tick);
    EXPECT_EQ(read.hash, 1000 + tick);
    EXPECT_EQ(found.defined.size(), wanted->defined.size());
    EXPECT_EQ(found.events.size(), wanted->events.size());
    EXPECT_EQ(found.removed, wanted->removed);
    ASSERT_EQ(read.commands.size(), tick == kLastTick ? 1 : 0);
    for (const pb::Command& command : read.commands) EXPECT_EQ(to_json(command), kRemove);
    ASSERT_EQ(found.states.size(), wanted->states.size());
    for (const BodyState& state : found.states) {
      EXPECT_LT(glm::distance(state.position, wanted->states[0].position), 1e-3);
      EXPECT_NEAR(state.velocity.x, tick > 0 ? 3 : 0, 0.05);
      EXPECT_NEAR(state.angular_velocity.y, tick > 0 ? 2 : 0, 0.15);
    }
  }
  EXPECT_FALSE(reader.next());
  EXPECT_FALSE(reader.cut_short());
}

/// How many ticks it holds, or why it is refused.
std::string verdict_on(const std::string& file) {
  try {
    RecordingReader reader(file);
    int ticks = 0;
    while (reader.next()) ++ticks;
    return std::to_string(ticks) + (reader.cut_short() ? " cut" : " whole");
  } catch (const InputError& error) {
    return error.what();
  }
}

class Recording : public testing::Test {
 protected:
  Recording() {
    spdlog::set_default_logger(std::make_shared<spdlog::logger>(
        "", std::make_shared<spdlog::sinks::ostream_sink_mt>(log)));
  }

  std::string flight_bytes() {
    Recorder recorder(file, scene, 30);
    record_flight(recorder);
    EXPECT_TRUE(recorder.close());
    return read_text(file);
  }

  std::string verdict_on_bytes(const std::string& bytes) {
    return verdict_on(folder.write("copy.rec", bytes));
  }

  TempDir folder;
  std::string file = folder.path() / "run.rec";
  pb::Scene scene = parse<pb::Scene>(kScene);
  std::ostringstream log;
};

TEST_F(Recording, HoldsTheTicksAndTheCommandsThatHadAnEffect) {
  flight_bytes();
  expect_flight(file);
}

// Every release must read this file. Never write it again.
TEST_F(Recording, FormatOneStillReads) {
  expect_flight(source_path("tests/recording/format-1.rec"));
}

TEST_F(Recording, BodiesThatShareAShapeStoreItOnceAndStillShareIt) {
  const auto shape = std::make_shared<pb::Shape>();
  shape->mutable_hull()->mutable_points()->Resize(3000, 1);
  auto snapshot = std::make_shared<Snapshot>();
  for (pb::Body body; body.id() < 100;) {
    body.set_id(body.id() + 1);
    snapshot->defined.push_back(with_shared_shape(body, shape));
  }
  Recorder recorder(file, scene, 30);
  recorder.record(snapshot, 0);
  recorder.close();
  EXPECT_LT(read_text(file).size(), 2 * shape->ByteSizeLong());
  const auto defined = RecordingReader(file).next().value().snapshot->defined;
  EXPECT_EQ(defined.at(99)->shape().hull().points_size(), 3000);
  EXPECT_EQ(&defined[99]->shape(), &defined[0]->shape());
}

TEST_F(Recording, ABodyThatIsDefinedAgainStoresItsShapeOnlyIfThatIsNew) {
  const auto large = std::make_shared<pb::Shape>();
  large->mutable_hull()->mutable_points()->Resize(3000, 1);
  const auto small = std::make_shared<pb::Shape>(parse<pb::Shape>(R"({"sphere":{"radius":1}})"));
  const std::vector shapes{large, large, large, small, small};
  Recorder recorder(file, scene, 30);
  for (const auto& shape : shapes) {
    const auto body = with_shared_shape(parse<pb::Body>(R"({"id":7})"), shape);
    recorder.record(std::make_shared<Snapshot>(Snapshot{.defined = {body}}), 0);
  }
  recorder.close();
  EXPECT_LT(read_text(file).size(), 2 * large->ByteSizeLong());
  RecordingReader reader(file);
  for (const auto& shape : shapes) {
    EXPECT_EQ(to_json(reader.next().value().snapshot->defined.at(0)->shape()), to_json(*shape));
  }
}

TEST_F(Recording, CutAtAnyByteItReadsUpToItsLastWholeTick) {
  const std::string bytes = flight_bytes();
  std::vector<std::string> verdicts;
  for (std::size_t size = bytes.find("ball") + 4; size < bytes.size(); ++size) {
    const std::string verdict = verdict_on_bytes(bytes.substr(0, size));
    if (verdicts.empty() || verdict != verdicts.back()) verdicts.push_back(verdict);
  }
  ASSERT_EQ(verdicts.size(), kLastTick + 2);
  for (std::size_t i = 0; i < verdicts.size(); ++i)
    EXPECT_EQ(verdicts[i], std::to_string(i) + " cut");
}

TEST_F(Recording, ZerosLeftByAPowerCutAreNoDamage) {
  const std::string bytes = flight_bytes();
  EXPECT_THAT(verdict_on_bytes(bytes.substr(0, bytes.size() / 2) + std::string(4096, '\0')),
              testing::EndsWith(" cut"));
}

TEST_F(Recording, DamageToAnyByteIsReported) {
  const std::string bytes = flight_bytes();
  const std::size_t end_record = 14;
  for (std::size_t at = bytes.find('\n') + 1; at < bytes.size() - end_record; ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 0x10;
    EXPECT_THAT(verdict_on_bytes(damaged), HasSubstr("is damaged")) << at;
  }
}

TEST_F(Recording, OtherFilesAreRefusedByName) {
  EXPECT_THAT(verdict_on(file), HasSubstr("run.rec: cannot be read"));
  EXPECT_THAT(verdict_on_bytes(kScene), HasSubstr("is not a Tickwire recording"));
  EXPECT_THAT(verdict_on_bytes("tickwire-recording 2\n"), HasSubstr("has format version 2"));
  EXPECT_THAT(verdict_on_bytes("tickwire-recording 1\n"), HasSubstr("cut short before its scene"));
}

TEST_F(Recording, NeverOverwrites) {
  folder.write("run.rec", "precious");
  EXPECT_THAT([&] { Recorder(file, scene, 30); },
              testing::ThrowsMessage<InputError>(HasSubstr("already exists")));
  EXPECT_EQ(read_text(file), "precious");
}

TEST_F(Recording, ReachesTheFileWithoutBeingClosed) {
  Recorder recorder(file, scene, 30);
  record_flight(recorder);
  EXPECT_TRUE(eventually([&] { return verdict_on(file) == "21 cut"; }));
}

TEST_F(Recording, AFullDiskStopsItWithAnError) {
  Recorder recorder("/dev/full", scene, 30);
  record_flight(recorder);
  EXPECT_FALSE(recorder.close());
  EXPECT_THAT(log.str(), HasSubstr("has stopped: No space left on device"));
}

TEST_F(Recording, ACallerThatWaitsForTheDiskNeverOutrunsIt) {
  const auto bulky = std::make_shared<Snapshot>();
  bulky->private_events.resize(100'000);  // They count as 40 MB of backlog, and are not written.
  const auto record_much = [&](const std::string& path) {
    Recorder recorder(path, scene, 30);
    for (int tick = 0; tick < 100; ++tick) {
      recorder.wait_for_disk();
      recorder.record(bulky, 0);
    }
    return recorder.close();
  };
  EXPECT_TRUE(record_much(file));
  EXPECT_EQ(verdict_on(file), "100 whole");
  EXPECT_FALSE(record_much("/dev/full"));
}

TEST_F(Recording, HoldsNoPathOfTheMachineThatMadeIt) {
  scene.set_source("/home/ann/scene.json");
  scene.set_script("/home/ann/game.lua");
  EXPECT_THAT(flight_bytes(), testing::Not(HasSubstr("/home")));
}

TEST_F(Recording, ADiskThatHangsNeverBlocksTheCaller) {
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  const int never_read = open(file.c_str(), O_RDONLY | O_NONBLOCK);
  scene.mutable_bodies(0)->set_name(std::string(2 << 20, 'x'));  // More than a pipe holds.
  Recorder recorder(file, scene, 30);
  record_flight(recorder);
  close(never_read);
  EXPECT_FALSE(recorder.close());
  EXPECT_THAT(log.str(), HasSubstr("Broken pipe"));
}

}  // namespace
}  // namespace tickwire::test
