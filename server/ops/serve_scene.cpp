#include <utility>

#include <spdlog/spdlog.h>

#include "ops/logging.hpp"
#include "ops/run_server.hpp"
#include "ops/serve.hpp"
#include "recording/recorder.hpp"
#include "room/room.hpp"

namespace tickwire {
namespace {

class LiveSource final : public TickSource {
 public:
  LiveSource(const pb::Scene& scene, const LiveOptions& options)
      : room_(scene, options.tick_rate) {}

  void record_to(std::unique_ptr<Recorder> recorder) {
    recorder_ = std::move(recorder);
    recorder_->record(room_.snapshot(), room_.hash());
  }

  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const { return room_.snapshot(); }

  pb::Result apply(const pb::Command& command) override {
    pb::Result result = room_.apply(command);
    if (recorder_) recorder_->record(command, result);
    return result;
  }

  std::shared_ptr<const Snapshot> step() override {
    auto snapshot = room_.step();
    if (recorder_) recorder_->record(snapshot, room_.hash());
    return snapshot;
  }

 private:
  Room room_;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace

void serve_scene(const pb::Scene& scene, const LiveOptions& live, const ServeOptions& options) {
  const BackgroundLog log(options.log_level);
  LiveSource source(scene, live);
  Server server(options.bind, options.port, options.http_port);
  // Only now, or a port in use would leave a file in the way of the next attempt.
  if (!live.record.empty()) {
    source.record_to(std::make_unique<Recorder>(live.record, scene, live.tick_rate));
  }
  spdlog::info("serving {} bodies at {} Hz", source.snapshot()->defined.size(), live.tick_rate);
  run_server(server, {.source = source, .first = source.snapshot(), .tick_rate = live.tick_rate},
             options);
}

}  // namespace tickwire
