#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "app/serve.hpp"
#include "clock/tick_source.hpp"

namespace tickwire {

namespace pb {
class Checkpoint;
}
class Keeper;
class Recorder;
class Script;
class ScriptWatcher;

/// What befell the rooms of a server. Any thread may change it.
struct Mishaps {
  std::atomic<bool> lost_recording = false;
  std::atomic<std::uint64_t> script_errors = 0;
};

/// A scene file, read once, from which any number of rooms start.
class LiveScene {
 public:
  /// An empty `file` means the built-in scene. Throws InputError. The rest must outlast its rooms.
  /// Without a keeper, rooms are not saved.
  LiveScene(const std::string& file, const LiveOptions& options, Mishaps& mishaps, Keeper* keeper);
  ~LiveScene();

  /// Throws InputError if no room could start from it.
  void check() const;
  /// A new or restored world with its rules and its recording, if any. From any thread.
  std::shared_ptr<TickSource> open(const std::string& room, bool listed);

  /// The file's, without its extension; for one called "scene", its folder's.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint32_t seats() const;

 private:
  std::unique_ptr<Recorder> start_recording(const std::string& room, bool is_first,
                                            const pb::Checkpoint* start);

  std::string name_;
  pb::Scene scene_;
  std::shared_ptr<Script> script_;
  std::unique_ptr<ScriptWatcher> watcher_;
  const LiveOptions& options_;
  Mishaps& mishaps_;
  Keeper* keeper_;
  std::uint32_t print_;
  std::atomic<std::uint32_t> opened_ = 0;
};

}  // namespace tickwire
