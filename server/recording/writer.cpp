#include "recording/writer.hpp"

#include <fcntl.h>

#include <system_error>
#include <utility>

#include "common/text/input_error.hpp"
#include "proto/packed/packed.hpp"
#include "recording/definitions.hpp"
#include "recording/folder.hpp"
#include "recording/format.hpp"
#include "storage/file.hpp"

namespace tickwire::recording {
namespace {

// A file that begins midway cannot be verified, so a short break does not end one.
constexpr std::uint64_t kUnattendedSeconds = 600;

/// Opens a new file, or a pipe or a device. It never replaces what a file holds.
storage::File open_new(const std::filesystem::path& path) try {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  const bool stream = is_fifo(status) || is_character_file(status);
  return {path, O_WRONLY | (stream ? 0 : O_CREAT | O_EXCL), storage::kPrivate};
} catch (const std::system_error& error) {
  throw InputError(path.string(),
                   error.code() == std::errc::file_exists
                       ? "already exists, and a recording never overwrites; choose another name"
                       : "cannot be written: " + error.code().message());
}

}  // namespace

/// One file.
struct Writer::Part {
  Part(std::filesystem::path file_path, RecordingFolder* owner)
      : path(std::move(file_path)), folder(owner), file(open_new(path)) {}
  Part(const Part&) = delete;
  ~Part() {
    if (folder != nullptr) folder->finish(path, written);
  }

  void add(const Snapshot& snapshot, std::uint64_t hash) {
    pb::Record record;
    pb::Record::Tick& tick = *record.mutable_tick();
    tick.set_hash(hash);
    tick.set_packed(encoder.encode(snapshot.states, snapshot.removed));
    definitions.write(snapshot, tick);
    tick.mutable_wheels()->Add(snapshot.wheels.begin(), snapshot.wheels.end());
    tick.mutable_events()->Add(snapshot.events.begin(), snapshot.events.end());
    append_record(pending, record);
    if (start_bytes == 0) start_bytes = size();
  }

  [[nodiscard]] std::uint64_t size() const { return written + pending.size(); }

  std::filesystem::path path;
  RecordingFolder* folder;
  storage::File file;
  PackedEncoder encoder;
  Definitions definitions;
  std::string pending;
  std::uint64_t written = 0;
  std::uint64_t start_bytes = 0;  // The header and the first tick take this much.
};

Writer::Writer(const std::filesystem::path& path, pb::Record header)
    : header_(std::move(header)), path_(path), part_(std::make_unique<Part>(path, nullptr)) {}

Writer::Writer(RecordingFolder& folder, std::string room, pb::Record header)
    : folder_(&folder),
      room_(std::move(room)),
      header_(std::move(header)),
      path_(folder.new_file(room_)),
      part_(std::make_unique<Part>(path_, folder_)) {}

Writer::~Writer() = default;

void Writer::write_header_once() {
  if (!part_ || part_->size() > 0) return;
  part_->pending = first_line();
  append_record(part_->pending, header_);
  if (folder_ == nullptr) header_ = {};  // No other file will need the scene.
}

void Writer::add(pb::Command command) {
  if (!part_) return;
  write_header_once();
  pb::Record record;
  *record.mutable_command() = std::move(command);
  append_record(part_->pending, record);
}

void Writer::add(const RunTick& tick) {
  write_header_once();
  if (part_) part_->add(*tick.snapshot, tick.hash);
  if (folder_ == nullptr) return;
  follow(*tick.snapshot);
  unattended_ticks_ = tick.attended ? 0 : unattended_ticks_ + 1;
  if (!part_) {
    if (tick.attended) begin_midway(tick);
  } else if (unattended_ticks_ >= kUnattendedSeconds * header_.header().tick_rate()) {
    finish();
  } else if (folder_->should_end(part_->size() - part_->start_bytes)) {
    finish();
    begin_midway(tick);
  }
}

void Writer::follow(const Snapshot& snapshot) {
  for (const auto& body : snapshot.defined) definitions_[BodyId{body->id()}] = body;
  for (const BodyState& state : snapshot.states) states_[state.id] = state;
  for (const pb::Wheels& wheels : snapshot.wheels) wheels_[BodyId{wheels.id()}] = wheels;
  for (const pb::Event& event : snapshot.events) game_.apply(event);
  for (const BodyId id : snapshot.removed) {
    definitions_.erase(id);
    states_.erase(id);
    wheels_.erase(id);
  }
  game_.remove(snapshot.removed);
}

void Writer::begin_midway(const RunTick& tick) {
  pb::Record::Header& header = *header_.mutable_header();
  header.set_midway(true);
  header.clear_start();
  header.mutable_start()->set_tick(tick.snapshot->tick);
  path_ = folder_->new_file(room_);
  part_ = std::make_unique<Part>(path_, folder_);
  write_header_once();

  Snapshot whole{.events = game_.as_events()};
  for (const auto& [id, body] : definitions_) whole.defined.push_back(body);
  for (const auto& [id, state] : states_) whole.states.push_back(state);
  for (const auto& [id, wheels] : wheels_) whole.wheels.push_back(wheels);
  part_->add(whole, tick.hash);
}

void Writer::flush() {
  if (!part_) return;
  write_header_once();
  const std::string bytes = std::exchange(part_->pending, {});
  if (folder_ != nullptr) folder_->reserve(bytes.size());
  part_->written += bytes.size();
  part_->file.write(bytes);
}

void Writer::finish() {
  if (!part_) return;
  write_header_once();
  pb::Record record;
  record.mutable_end();
  append_record(part_->pending, record);
  flush();
  part_.reset();
}

}  // namespace tickwire::recording
