#include "recording/recorder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>

#include <spdlog/spdlog.h>

#include "common/text/input_error.hpp"
#include "proto/packed/packed.hpp"
#include "recording/definitions.hpp"
#include "recording/format.hpp"
#include "storage/file.hpp"

namespace tickwire {
namespace {

constexpr std::chrono::milliseconds kFlushInterval{250};   // The most that a crash loses.
constexpr std::size_t kFlushBytes = std::size_t{1} << 20;  // A backlog that is worth waking for.
/// About a minute of 1,000 moving bodies. A disk that is further behind is not going to catch up.
constexpr std::size_t kMaxQueuedBytes = std::size_t{256} << 20;

struct TickItem {
  std::shared_ptr<const Snapshot> snapshot;
  std::uint64_t hash;
};

using Item = std::variant<pb::Command, TickItem>;

bool changes_the_world(const pb::Command& command) {
  if (command.has_batch()) {
    return std::ranges::any_of(command.batch().commands(), changes_the_world);
  }
  return !(command.has_get() || command.has_get_joint() || command.has_ray() ||
           command.has_sweep() || command.has_overlap() || command.has_get_player() ||
           command.has_get_players() || command.has_get_state());
}

/// Definitions are shared with the room, so they are left out.
std::size_t memory_of(const Snapshot& snapshot) {
  constexpr std::size_t kEventBytes = 400;  // With the messages inside it.
  return sizeof snapshot + snapshot.states.size() * sizeof(BodyState) +
         snapshot.players.size() * sizeof(PlayerStatus) +
         (snapshot.events.size() + snapshot.private_events.size()) * kEventBytes;
}

/// A new file, or a pipe or a device. It never replaces what a file holds.
storage::File open_new(const std::filesystem::path& path) try {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  const bool stream = is_fifo(status) || is_character_file(status);
  return {path, O_WRONLY | (stream ? 0 : O_CREAT | O_EXCL), 0666};  // Less the user's umask.
} catch (const std::system_error& error) {
  throw InputError(path.string(),
                   error.code() == std::errc::file_exists
                       ? "already exists, and a recording never overwrites; choose another name"
                       : "cannot be written: " + error.code().message());
}

}  // namespace

class Recorder::Writer {
 public:
  Writer(const std::filesystem::path& path, pb::Record header)
      : path_(path), file_(open_new(path)), thread_(&Writer::run, this, std::move(header)) {}

  void push(Item item, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (state_ != State::kRecording) return;
    if (queued_bytes_ > kMaxQueuedBytes) {
      state_ = State::kOverrun;
      return;
    }
    queue_.push_back(std::move(item));
    queued_bytes_ += sizeof(Item) + bytes;
    if (queued_bytes_ >= kFlushBytes) wake_.notify_one();
  }

  void wait_for_disk() {
    std::unique_lock lock(mutex_);
    taken_.wait(lock, [&] { return state_ != State::kRecording || queued_bytes_ < kFlushBytes; });
  }

  bool close() {
    {
      const std::lock_guard lock(mutex_);
      if (state_ == State::kRecording) state_ = State::kClosing;
    }
    wake_.notify_one();
    if (thread_.joinable()) thread_.join();
    return state_ == State::kClosing;
  }

 private:
  enum class State : std::uint8_t { kRecording, kClosing, kOverrun, kFailed };

  void run(const pb::Record& header) {
    storage::block_signals_on_this_thread();
    try {
      std::string start = recording::first_line();
      recording::append_record(start, header);
      file_.write(start);
      while (write_backlog()) {
      }
    } catch (const std::exception& error) {
      spdlog::error("recording to {} has stopped: {}", path_, error.what());
      const std::lock_guard lock(mutex_);
      state_ = State::kFailed;
      queue_.clear();
      taken_.notify_one();
    }
  }

  /// False once there will be no more.
  bool write_backlog() {
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, kFlushInterval,
                   [&] { return state_ != State::kRecording || queued_bytes_ >= kFlushBytes; });
    std::vector<Item> items = std::exchange(queue_, {});
    queued_bytes_ = 0;
    const State state = state_;
    lock.unlock();
    taken_.notify_one();

    std::string bytes;
    pb::Record record;
    for (Item& item : items) {
      record.Clear();
      if (auto* command = std::get_if<pb::Command>(&item)) {
        *record.mutable_command() = std::move(*command);
      } else {
        fill(*record.mutable_tick(), std::get<TickItem>(item));
      }
      recording::append_record(bytes, record);
    }
    if (state == State::kClosing) {
      record.mutable_end();
      recording::append_record(bytes, record);
    }
    file_.write(bytes);
    if (state == State::kOverrun) throw std::runtime_error("the disk cannot keep up");
    return state == State::kRecording;
  }

  void fill(pb::Record::Tick& tick, const TickItem& item) {
    const Snapshot& snapshot = *item.snapshot;
    tick.set_hash(item.hash);
    tick.set_packed(encoder_.encode(snapshot.states, snapshot.removed));
    definitions_.write(snapshot, tick);
    tick.mutable_events()->Add(snapshot.events.begin(), snapshot.events.end());
  }

  std::string path_;
  storage::File file_;
  PackedEncoder encoder_;
  recording::Definitions definitions_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable taken_;
  std::vector<Item> queue_;
  std::size_t queued_bytes_ = 0;
  State state_ = State::kRecording;
  std::thread thread_;
};

Recorder::Recorder(const std::filesystem::path& path, const pb::Scene& scene, int tick_rate,
                   const pb::Checkpoint* start) {
  pb::Record record;
  record.mutable_header()->set_tick_rate(tick_rate);
  *record.mutable_header()->mutable_scene() = scene;
  // Recordings get passed around, and these are paths on this machine.
  record.mutable_header()->mutable_scene()->clear_source();
  record.mutable_header()->mutable_scene()->clear_script();
  if (start != nullptr) {
    *record.mutable_header()->mutable_start() = *start;
    record.mutable_header()->mutable_start()->clear_players();  // Only the rules hear of them.
  }
  writer_ = std::make_unique<Writer>(path, std::move(record));
}

Recorder::~Recorder() { close(); }

void Recorder::record(const pb::Command& command, const pb::Result& result) {
  if (!result.error().empty() || !changes_the_world(command)) return;
  writer_->push(command, command.SpaceUsedLong());
}

void Recorder::record(std::shared_ptr<const Snapshot> snapshot, std::uint64_t hash) {
  const std::size_t bytes = memory_of(*snapshot);
  writer_->push(TickItem{std::move(snapshot), hash}, bytes);
}

void Recorder::wait_for_disk() { writer_->wait_for_disk(); }

bool Recorder::close() { return writer_->close(); }

}  // namespace tickwire
