#include <atomic>
#include <stdexcept>
#include <utility>

#include <spdlog/spdlog.h>

#include "app/exit_deadline.hpp"
#include "app/read_ahead.hpp"
#include "app/run_server.hpp"
#include "app/serve.hpp"
#include "ops/logging.hpp"

namespace tickwire {
namespace {

class RecordedSource final : public TickSource {
 public:
  RecordedSource(std::shared_ptr<const Snapshot> first, NextSnapshot next, int tick_rate)
      : first_(std::move(first)), rest_(std::move(next), tick_rate) {}

  /// Any thread may call it.
  void play() { playing_ = true; }

  [[nodiscard]] std::shared_ptr<const Snapshot> first() const override { return first_; }

  pb::Result apply(const pb::Command&) override {
    pb::Result result;
    result.set_error("this server plays a recording, which takes no players and no commands");
    return result;
  }

  std::shared_ptr<const Snapshot> step() override {
    if (!playing_) return nullptr;
    if (!rest_.ended()) {
      auto next = rest_.take();
      if (next) tick_ = next->tick;
      return next;
    }
    if (!std::exchange(ended_, true)) {
      spdlog::info("the recording has ended, and stays on its last tick");
    }
    // A view moves only with a frame, so a large world goes on with ticks in which nothing happens.
    return first_->view_radius > 0 ? std::make_shared<Snapshot>(Snapshot{.tick = ++tick_})
                                   : nullptr;
  }

 private:
  std::shared_ptr<const Snapshot> first_;
  ReadAhead rest_;
  Tick tick_ = first_->tick;
  std::atomic<bool> playing_ = false;
  bool ended_ = false;
};

}  // namespace

void serve_recording(NextSnapshot next, int tick_rate, const ServeOptions& options) {
  exit_on_signal_while_starting();
  const BackgroundLog log(options.log_level, options.log_format);
  auto first = next();
  if (!first) throw std::runtime_error("the recording holds no whole tick");
  auto source = std::make_shared<RecordedSource>(std::move(first), std::move(next), tick_rate);
  Server server(options.bind, options.port, options.http_port);
  spdlog::info("the recording will start when a client joins to watch it");
  const SceneOffer scene{.name = "recording",
                         .open = [&](const std::string&, bool) { return source; }};
  const auto play_once_watched = [&](const std::string&, const TickTiming&) {
    if (server.status().counts.viewers > 0) source->play();
  };
  run_server(server,
             {.rooms = {.scenes = {scene}, .tick_rate = tick_rate, .on_tick = play_once_watched}},
             options);
}

}  // namespace tickwire
