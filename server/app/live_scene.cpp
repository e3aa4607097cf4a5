#include "app/live_scene.hpp"

#include <cmath>
#include <ctime>
#include <filesystem>
#include <utility>

#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include "app/durability.hpp"
#include "builtin_scene.hpp"
#include "checkpoint/format.hpp"
#include "common/text/input_error.hpp"
#include "lobby/lobby.hpp"
#include "lobby/random_hex.hpp"
#include "recording/recorder.hpp"
#include "room/room.hpp"
#include "rules/script.hpp"
#include "scene/limits.hpp"
#include "scene/load.hpp"

namespace tickwire {
namespace {

namespace fs = std::filesystem;

class LiveSource final : public TickSource {
 public:
  LiveSource(const pb::Scene& scene, int tick_rate, const pb::Checkpoint* start, Mishaps& mishaps)
      : room_(scene, tick_rate, start), mishaps_(mishaps) {}
  LiveSource(const LiveSource&) = delete;
  ~LiveSource() override {
    if (recorder_ && !recorder_->close()) mishaps_.lost_recording = true;
  }

  void record_to(std::unique_ptr<Recorder> recorder) {
    recorder_ = std::move(recorder);
    recorder_->record(room_.snapshot(), room_.hash());
    room_.set_listener([this](const pb::Command& command, const pb::Result& result) {
      recorder_->record(command, result);
    });
  }

  [[nodiscard]] Room& room() { return room_; }
  [[nodiscard]] std::shared_ptr<const Snapshot> first() const override { return room_.snapshot(); }
  pb::Result apply(const pb::Command& command) override { return room_.apply(command); }
  void feed(PlayerId player, const PlainInput& input) override { room_.feed(player, input); }

  std::shared_ptr<const Snapshot> step() override {
    auto snapshot = room_.step();
    if (recorder_) recorder_->record(snapshot, room_.hash());
    return snapshot;
  }

 private:
  Room room_;
  Mishaps& mishaps_;
  std::unique_ptr<Recorder> recorder_;
};

std::string name_of(const fs::path& file) {
  if (file.empty()) return "built-in";
  const fs::path folder = fs::absolute(file).lexically_normal().parent_path().filename();
  return file.stem() == "scene" && !folder.empty() ? folder : file.stem();
}

/// A name may be used again within a second, or by another server.
std::string recording_name(const std::string& room) {
  return fmt::format("{:%Y%m%dT%H%M%SZ}-{}-{}.rec", fmt::gmtime(std::time(nullptr)), room,
                     random_hex(3));
}

}  // namespace

LiveScene::LiveScene(const std::string& file, const LiveOptions& options, Mishaps& mishaps,
                     Keeper* keeper)
    : name_(name_of(file)),
      scene_(file.empty() ? parse_scene(kBuiltinScene) : load_scene(file)),
      options_(options),
      mishaps_(mishaps),
      keeper_(keeper),
      print_(keeper != nullptr ? checkpoint::print_of(scene_) : 0) {
  if (scene_.script().empty()) return;
  script_ = std::make_shared<Script>(scene_.script());
  if (options.reload) watcher_ = std::make_unique<ScriptWatcher>(script_);
}

LiveScene::~LiveScene() = default;

void LiveScene::check() const { const Room room(scene_, options_.tick_rate); }

std::uint32_t LiveScene::seats() const {
  return scene_.has_seats() ? scene_.seats() : limits::kSeats;
}

std::shared_ptr<TickSource> LiveScene::open(const std::string& room, bool listed) try {
  const std::uint32_t number = opened_++;
  const bool is_first = room == kDefaultRoom && number == 0;
  pb::Checkpoint label;
  label.set_scene(name_);
  label.set_scene_print(print_);
  label.set_unlisted(!listed);
  const auto saved = keeper_ != nullptr ? find_checkpoint(*keeper_, room, label) : std::nullopt;
  const pb::Checkpoint* const start = saved ? &*saved : nullptr;
  auto source = std::make_shared<LiveSource>(scene_, options_.tick_rate, start, mishaps_);
  if (script_) {
    // With one seed for all, every match would roll the same dice.
    const auto seed = static_cast<std::uint32_t>(scene_.seed() + number + source->room().tick());
    source->room().set_rules(
        make_rules(script_, source->room(),
                   {.room = room, .seed = seed, .on_error = [this] { ++mishaps_.script_errors; }}));
  }
  if (auto recorder = start_recording(room, is_first, start))
    source->record_to(std::move(recorder));
  if (is_first) {
    spdlog::info("serving {} bodies at {} Hz", source->first()->defined.size(), options_.tick_rate);
  }
  if (keeper_ == nullptr) return source;
  return with_checkpoints(source, source->room(), *keeper_, room, label,
                          std::llround(options_.checkpoint_seconds * options_.tick_rate));
} catch (const BadCheckpoint& error) {
  throw InputError(keeper_->folder().file_of(room).string(), error.what());
}

// At the start a file that cannot be made stops the server. Later, the game matters more.
std::unique_ptr<Recorder> LiveScene::start_recording(const std::string& room, bool is_first,
                                                     const pb::Checkpoint* start) {
  if (is_first && !options_.record.empty()) {
    return std::make_unique<Recorder>(options_.record, scene_, options_.tick_rate, start);
  }
  if (options_.record_dir.empty()) return nullptr;
  try {
    std::error_code reported_by_recorder;
    fs::create_directories(options_.record_dir, reported_by_recorder);
    const fs::path file = fs::path(options_.record_dir) / recording_name(room);
    return std::make_unique<Recorder>(file, scene_, options_.tick_rate, start);
  } catch (const InputError& error) {
    if (is_first) throw;
    spdlog::error("the room {} is not recorded: {}", room, error.what());
    mishaps_.lost_recording = true;
    return nullptr;
  }
}

}  // namespace tickwire
