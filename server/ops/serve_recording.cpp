#include <atomic>
#include <stdexcept>
#include <utility>

#include <spdlog/spdlog.h>

#include "ops/logging.hpp"
#include "ops/run_server.hpp"
#include "ops/serve.hpp"

namespace tickwire {
namespace {

class RecordedSource final : public TickSource {
 public:
  explicit RecordedSource(NextSnapshot next) : next_(std::move(next)) {}

  /// From any thread.
  void play() { playing_ = true; }

  pb::Result apply(const pb::Command&) override {
    pb::Result result;
    result.set_error("this server plays a recording, which takes no commands");
    return result;
  }

  std::shared_ptr<const Snapshot> step() override {
    if (!playing_ || ended_) return nullptr;
    auto snapshot = next_();
    ended_ = snapshot == nullptr;
    if (ended_) spdlog::info("the recording has ended, and stays on its last tick");
    return snapshot;
  }

 private:
  NextSnapshot next_;
  std::atomic<bool> playing_ = false;
  bool ended_ = false;
};

}  // namespace

void serve_recording(NextSnapshot next, int tick_rate, const ServeOptions& options) {
  const BackgroundLog log(options.log_level);
  auto first = next();
  if (!first) throw std::runtime_error("the recording holds no whole tick");
  RecordedSource source(std::move(next));
  Server server(options.bind, options.port, options.http_port);
  spdlog::info("the recording will start when a client joins to watch it");
  run_server(server, {.source = source, .first = std::move(first), .tick_rate = tick_rate}, options,
             [&] {
               if (server.status().counts.viewers > 0) source.play();
             });
}

}  // namespace tickwire
