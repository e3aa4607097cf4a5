#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "checkpoint/state_dir.hpp"
#include "room/save/image.hpp"

namespace tickwire {

/// Keeps the checkpoints of a server's rooms. One thread of its own does all the work on the
/// folder, in order, so a room never meets the late writes of an earlier one of the same name.
class Keeper {
 public:
  /// One room's turn at a name.
  class Slot {
   public:
    /// Whether its last changes are still on their way to the disk.
    [[nodiscard]] bool busy() const { return waiting_ > 0; }

   private:
    friend Keeper;

    std::string room_;
    pb::Checkpoint label_;
    RoomImage image_;
    std::atomic<int> waiting_ = 0;
  };

  /// Throws as StateDir does.
  explicit Keeper(const std::filesystem::path& folder);
  ~Keeper();

  [[nodiscard]] const StateDir& folder() const { return folder_; }

  /// These two wait for the disk. `load` throws as StateDir::read does. Each of a slot's
  /// checkpoints starts as a copy of `label`. An earlier slot of the same room writes no more.
  std::optional<pb::Checkpoint> load(const std::string& room);
  std::shared_ptr<Slot> claim(const std::string& room, pb::Checkpoint label, RoomChanges whole);

  /// These two do not. What fails is logged, and the next save makes up for it.
  void save(const std::shared_ptr<Slot>& slot, RoomChanges changes);
  /// Removes the room's checkpoint, and its slot writes no more.
  void discard(const std::string& room);

  /// Waits for all that was asked. False if some room's latest checkpoint could not be written.
  bool flush();

 private:
  void post(std::function<void()> job);
  template <class Job>
  auto await(Job job);
  void work();
  void write(const Slot& slot);

  StateDir folder_;
  // The thread's own.
  std::map<std::string, std::shared_ptr<Slot>> slots_;
  std::set<std::string> failing_;
  bool unsynced_ = false;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tickwire
