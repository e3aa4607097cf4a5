#include <span>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/commands_file.hpp"
#include "cli/output.hpp"
#include "proto/json.hpp"
#include "recording/recorder.hpp"
#include "room/room.hpp"
#include "rules/script.hpp"
#include "scene/load.hpp"

namespace tickwire::cli {
namespace {

/// Starts the next element of a list whose brackets are added later.
std::string& next_element(std::string& list) { return list.empty() ? list : list += ','; }

void append_list(std::string& out, std::string_view key, std::initializer_list<float> numbers) {
  out.append(",\"").append(key).append("\":[");
  for (const float number : numbers) {
    append_json(out, number + 0.0F);  // Turns -0 into 0.
    out += ',';
  }
  out.back() = ']';
}

void append_vector(std::string& out, std::string_view key, Vec3 vector) {
  append_list(out, key, {vector.x, vector.y, vector.z});
}

void append_body(std::string& out, const BodyView& body) {
  const BodyState& state = body.state;
  const Quat& turn = state.rotation;
  out.append(R"({"id":)").append(std::to_string(body.definition->id())).append(R"(,"name":)");
  append_json(out, body.definition->name());
  append_vector(out, "position", state.position);
  append_list(out, "rotation", {turn.x, turn.y, turn.z, turn.w});
  append_vector(out, "velocity", state.velocity);
  append_vector(out, "angularVelocity", state.angular_velocity);
  out += state.asleep ? R"(,"asleep":true})" : R"(,"asleep":false})";
}

/// Gathers the events and results since the last line, and prints them with the next.
class Printer {
 public:
  void add(const Snapshot& snapshot) {
    for (const pb::Event& event : snapshot.events) append_json(next_element(events_), event);
  }

  void add(int line, const pb::Result& result) {
    next_element(results_) += fmt::format(R"({{"line":{},{})", line, to_json(result).substr(1));
  }

  void print(const Room& room) {
    line_.clear();
    line_ +=
        fmt::format(R"({{"tick":{},"hash":{},"bodies":[)", room.tick(), hash_json(room.hash()));
    for (const BodyView& body : room.bodies()) {
      if (body.definition->motion() == pb::Body::STATIC) continue;
      append_body(line_.back() == '[' ? line_ : line_ += ',', body);
    }
    line_.append(R"(],"events":[)").append(events_);
    if (!results_.empty()) line_.append(R"(],"results":[)").append(results_);
    print_line(line_ += "]}");
    events_.clear();
    results_.clear();
  }

 private:
  std::string line_;
  std::string events_;
  std::string results_;
};

class Run {
 public:
  Run(const SimulateOptions& options, const pb::Scene& scene)
      : options_(&options), room_(scene, options.tick_rate) {
    if (!options.commands.empty()) commands_ = read_commands_file(options.commands);
    if (!scene.script().empty()) {
      room_.set_rules(make_rules(std::make_shared<Script>(scene.script()), room_,
                                 {.seed = scene.seed(), .on_error = [this] { failed_ = true; }}));
    }
    if (options.record.empty()) return;
    recorder_.emplace(options.record, scene, options.tick_rate);
    room_.set_listener([this](const pb::Command& command, const pb::Result& result) {
      recorder_->record(command, result);
    });
  }

  /// False if a command was refused, the script had an error or the recording stopped.
  bool to_the_end() {
    finish_tick(room_.snapshot());
    std::span<const ScriptedCommand> due = commands_;
    while (room_.tick() < options_->ticks) {
      for (; !due.empty() && due.front().command.tick() == room_.tick() + 1; due = due.subspan(1)) {
        apply(due.front());
      }
      finish_tick(room_.step());
    }
    if (!due.empty()) {
      complain(fmt::format("{}: the commands after tick {} did not run, starting with line {}",
                           options_->commands, room_.tick(), due.front().line));
    }
    return (!recorder_ || recorder_->close()) && !failed_;
  }

 private:
  void apply(const ScriptedCommand& scripted) {
    const pb::Result result = room_.apply(scripted.command);
    printer_.add(scripted.line, result);
    if (result.error().empty()) return;
    complain(fmt::format("{}: line {}: {}", options_->commands, scripted.line, result.error()));
    failed_ = true;
  }

  void finish_tick(const std::shared_ptr<const Snapshot>& snapshot) {
    if (recorder_) recorder_->record(snapshot, room_.hash());
    printer_.add(*snapshot);
    const Tick tick = snapshot->tick;
    const Tick every = options_->every;
    if (every == 0 ? tick == options_->ticks : tick > 0 && tick % every == 0) printer_.print(room_);
  }

  const SimulateOptions* options_;
  Room room_;
  std::vector<ScriptedCommand> commands_;
  std::optional<Recorder> recorder_;
  Printer printer_;
  bool failed_ = false;
};

}  // namespace

int simulate(const SimulateOptions& options) {
  Run run(options, load_scene(options.scene));
  return run.to_the_end() ? kSuccess : kFailure;
}

}  // namespace tickwire::cli
