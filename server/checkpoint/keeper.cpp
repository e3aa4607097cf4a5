#include "checkpoint/keeper.hpp"

#include <pthread.h>

#include <future>
#include <utility>

#include <google/protobuf/arena.h>
#include <spdlog/spdlog.h>

namespace tickwire {

Keeper::Keeper(const std::filesystem::path& folder)
    : folder_(folder), thread_(&Keeper::work, this) {}

Keeper::~Keeper() {
  post([this] { stopping_ = true; });
  thread_.join();
}

void Keeper::post(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  wake_.notify_one();
}

template <class Job>
auto Keeper::await(Job job) {
  const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
  auto result = task->get_future();
  post([task] { (*task)(); });
  return result.get();
}

std::optional<pb::Checkpoint> Keeper::load(const std::string& room) {
  await([] {});
  return folder_.read(room);
}

std::shared_ptr<Keeper::Slot> Keeper::claim(const std::string& room, pb::Checkpoint label,
                                            RoomChanges whole) {
  auto slot = std::make_shared<Slot>();
  slot->room_ = room;
  slot->label_ = std::move(label);
  slot->image_.apply(std::move(whole));
  post([this, slot] { slots_[slot->room_] = slot; });
  return slot;
}

void Keeper::save(const std::shared_ptr<Slot>& slot, RoomChanges changes) {
  ++slot->waiting_;
  post([this, slot, changes = std::move(changes)]() mutable {
    slot->image_.apply(std::move(changes));
    const auto current = slots_.find(slot->room_);
    const bool is_last = slot->waiting_ == 1;
    if (is_last && current != slots_.end() && current->second == slot) write(*slot);
    --slot->waiting_;
  });
}

void Keeper::write(const Slot& slot) try {
  google::protobuf::Arena arena;
  pb::Checkpoint& checkpoint = *google::protobuf::Arena::CreateMessage<pb::Checkpoint>(&arena);
  checkpoint = slot.label_;
  slot.image_.write(checkpoint);
  folder_.write(slot.room_, checkpoint);
  unsynced_ = true;
  if (failing_.erase(slot.room_) != 0) spdlog::info("the room {} is being saved again", slot.room_);
} catch (const std::exception& error) {
  if (!failing_.insert(slot.room_).second) return;
  spdlog::error("the room {} cannot be saved, and keeps its last checkpoint: {}", slot.room_,
                error.what());
}

void Keeper::discard(const std::string& room) {
  post([this, room] {
    failing_.erase(room);
    if (slots_.erase(room) == 0) return;
    folder_.remove(room);
    unsynced_ = true;
  });
}

bool Keeper::flush() {
  return await([this] {
    folder_.sync();
    return failing_.empty();
  });
}

void Keeper::work() {
  pthread_setname_np(pthread_self(), "checkpoints");
  storage::block_signals_on_this_thread();
  while (!stopping_) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return !jobs_.empty(); });
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    const bool is_last = jobs_.empty();
    lock.unlock();
    try {
      job();
      if (is_last && std::exchange(unsynced_, false)) folder_.sync();
    } catch (const std::exception& error) {
      spdlog::error("the state folder has failed: {}", error.what());
    }
  }
}

}  // namespace tickwire
