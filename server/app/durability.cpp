#include "app/durability.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/text/input_error.hpp"

namespace tickwire {
namespace {

// Rooms that the disk refuses wait in memory. Beyond this many, no new one is begun.
constexpr std::size_t kMaxUnwritten = 256;

class SavedSource final : public TickSource {
 public:
  SavedSource(std::shared_ptr<TickSource> source, Room& room, Keeper& keeper,
              std::shared_ptr<Keeper::Slot> slot, Tick interval, bool worth_saving)
      : source_(std::move(source)),
        room_(room),
        keeper_(keeper),
        slot_(std::move(slot)),
        interval_(interval),
        due_(room.tick() + interval),
        worth_saving_(worth_saving) {}

  [[nodiscard]] std::shared_ptr<const Snapshot> first() const override { return source_->first(); }
  [[nodiscard]] std::map<PlayerId, pb::Ticket> tickets() const override {
    return source_->tickets();
  }
  void set_attended(bool attended) override { source_->set_attended(attended); }
  void feed(PlayerId player, const PlainInput& input) override { source_->feed(player, input); }

  pb::Result apply(const pb::Command& command) override {
    worth_saving_ = true;
    return source_->apply(command);
  }

  std::shared_ptr<const Snapshot> step() override {
    used_ = true;
    auto snapshot = source_->step();
    // A slow disk makes the interval longer, and nothing piles up.
    if (room_.tick() >= due_ && !slot_->busy()) save();
    return snapshot;
  }

  void finish() override {
    source_->finish();
    if (used_) save();
  }

 private:
  void save() {
    if (!worth_saving_) return;
    keeper_.save(slot_, room_.take_changes());
    due_ = room_.tick() + interval_;
  }

  std::shared_ptr<TickSource> source_;
  Room& room_;
  Keeper& keeper_;
  std::shared_ptr<Keeper::Slot> slot_;
  Tick interval_;
  Tick due_;
  bool worth_saving_;  // It becomes true once a player or an admin has done anything.
  bool used_ = false;  // Before its first tick its rules have not started, so it must not be saved.
};

}  // namespace

SavedRooms::SavedRooms(const LiveOptions& options)
    : keeper_(options.state_dir, std::chrono::days(options.keep_days)),
      max_bytes_(options.state_megabytes * 1'000'000),
      interval_(std::llround(options.checkpoint_seconds * options.tick_rate)) {}

void SavedRooms::refuse(const std::string& room, const std::string& scene,
                        std::string_view problem) const {
  throw InputError(file_of(room),
                   fmt::format("is of the scene {}, {}; serve that scene, or move the file away",
                               quote(scene), problem));
}

void SavedRooms::require_scenes(const std::vector<SceneOffer>& scenes) const {
  for (const SavedRoom& room : left_open()) {
    if (std::ranges::count(scenes, room.scene, &SceneOffer::name) == 0) {
      refuse(room.name, room.scene, "which is not being served");
    }
  }
}

std::optional<pb::Checkpoint> SavedRooms::load(const std::string& room,
                                               const pb::Checkpoint& label) {
  std::optional<pb::Checkpoint> saved = keeper_.load(room);
  if (!saved) return saved;
  if (saved->scene() != label.scene()) {
    refuse(room, saved->scene(), "and the room now has " + quote(label.scene()));
  }
  spdlog::info("restoring the room {} at tick {}", room, saved->tick());
  if (saved->scene_print() != label.scene_print()) {
    spdlog::warn("the room {} keeps its saved bodies; the scene's changes to them need a reset",
                 room);
  }
  return saved;
}

std::shared_ptr<TickSource> SavedRooms::keep(std::shared_ptr<TickSource> source, Room& room,
                                             const std::string& name, pb::Checkpoint label,
                                             bool restored) {
  auto slot = keeper_.claim(name, std::move(label), room.take_changes());
  return std::make_shared<SavedSource>(std::move(source), room, keeper_, std::move(slot), interval_,
                                       restored || name == kDefaultRoom);
}

std::string SavedRooms::file_of(const std::string& room) const {
  return keeper_.folder().file_of(room);
}

void SavedRooms::report(AppStatus& status) const {
  const Catalog::Totals totals = keeper_.catalog().totals();
  status.failed_saves = totals.failed_writes;
  status.unsaved_rooms = totals.unwritten;
  status.saved_rooms = totals.rooms;
  status.saved_bytes = totals.bytes;
  status.state_is_full = !has_space();
}

std::vector<SavedRoom> SavedRooms::left_open() const {
  std::vector<SavedRoom> rooms;
  for (const auto& [name, entry] : keeper_.catalog().open_rooms()) {
    rooms.push_back({name, entry.scene, entry.listed});
  }
  return rooms;
}

std::optional<SavedRoom> SavedRooms::find(const std::string& room) const {
  const std::optional<Catalog::Entry> entry = keeper_.catalog().find(room);
  if (!entry) return std::nullopt;
  return SavedRoom{room, entry->scene, entry->listed};
}

bool SavedRooms::has_space() const {
  const Catalog::Totals totals = keeper_.catalog().totals();
  return (max_bytes_ == 0 || totals.bytes < max_bytes_) && totals.unwritten < kMaxUnwritten;
}

}  // namespace tickwire
