#include "app/durability.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/text/input_error.hpp"

namespace tickwire {
namespace {

class SavedSource final : public TickSource {
 public:
  SavedSource(std::shared_ptr<TickSource> source, Room& room, Keeper& keeper,
              std::shared_ptr<Keeper::Slot> slot, Tick interval)
      : source_(std::move(source)),
        room_(room),
        keeper_(keeper),
        slot_(std::move(slot)),
        interval_(interval),
        due_(room.tick() + interval) {}
  SavedSource(const SavedSource&) = delete;

  ~SavedSource() override {
    try {
      if (whole_ && used_) save();
    } catch (const std::exception& error) {
      spdlog::error("a room failed while it was being saved: {}", error.what());
    }
  }

  [[nodiscard]] std::shared_ptr<const Snapshot> first() const override { return source_->first(); }
  void feed(PlayerId player, const PlainInput& input) override { source_->feed(player, input); }

  pb::Result apply(const pb::Command& command) override {
    whole_ = false;
    pb::Result result = source_->apply(command);
    whole_ = true;
    return result;
  }

  std::shared_ptr<const Snapshot> step() override {
    whole_ = false;
    used_ = true;
    auto snapshot = source_->step();
    // A slow disk makes the interval longer, and nothing piles up.
    if (room_.tick() >= due_ && !slot_->busy()) save();
    whole_ = true;
    return snapshot;
  }

 private:
  void save() {
    keeper_.save(slot_, room_.take_changes());
    due_ = room_.tick() + interval_;
  }

  std::shared_ptr<TickSource> source_;
  Room& room_;
  Keeper& keeper_;
  std::shared_ptr<Keeper::Slot> slot_;
  Tick interval_;
  Tick due_;
  bool used_ = false;  // Before its first tick its rules have not started, so it must not be saved.
  bool whole_ = true;  // It stays false if the room throws.
};

[[noreturn]] void refuse(const Keeper& keeper, const std::string& room, const std::string& scene,
                         std::string_view problem) {
  throw InputError(keeper.folder().file_of(room).string(),
                   fmt::format("is of the scene {}, {}; serve that scene, or move the file away",
                               quote(scene), problem));
}

std::optional<pb::Checkpoint> load(Keeper& keeper, const std::string& room) try {
  return keeper.load(room);
} catch (const InputError& error) {
  throw InputError(
      fmt::format("{}; it has been left as it is. Move it away to start without it", error.what()));
}

}  // namespace

void keep_rooms(LobbyOptions& options, Keeper& keeper) {
  for (const std::string& room : keeper.folder().rooms()) {
    if (room == kDefaultRoom) continue;  // It opens anyway.
    const pb::Checkpoint saved = load(keeper, room).value();
    if (std::ranges::count(options.scenes, saved.scene(), &SceneOffer::name) == 0) {
      refuse(keeper, room, saved.scene(), "which is not being served");
    }
    options.restored.push_back({room, saved.scene(), !saved.unlisted()});
  }
  options.on_end = [&keeper](const std::string& room) { keeper.discard(room); };
}

std::optional<pb::Checkpoint> find_checkpoint(Keeper& keeper, const std::string& room,
                                              const pb::Checkpoint& label) {
  std::optional<pb::Checkpoint> saved = load(keeper, room);
  if (!saved) return saved;
  if (saved->scene() != label.scene()) {
    refuse(keeper, room, saved->scene(), "and the room now has " + quote(label.scene()));
  }
  spdlog::info("restoring the room {} at tick {}", room, saved->tick());
  if (saved->scene_print() != label.scene_print()) {
    spdlog::warn("the room {} keeps its saved bodies; the scene's changes to them need a reset",
                 room);
  }
  return saved;
}

std::shared_ptr<TickSource> with_checkpoints(std::shared_ptr<TickSource> source, Room& room,
                                             Keeper& keeper, const std::string& name,
                                             pb::Checkpoint label, Tick interval) {
  auto slot = keeper.claim(name, std::move(label), room.take_changes());
  return std::make_shared<SavedSource>(std::move(source), room, keeper, std::move(slot), interval);
}

}  // namespace tickwire
