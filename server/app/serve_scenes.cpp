#include <algorithm>
#include <list>
#include <stdexcept>

#include "app/durability.hpp"
#include "app/exit_deadline.hpp"
#include "app/live_scene.hpp"
#include "app/private_files.hpp"
#include "app/run_server.hpp"
#include "app/serve.hpp"
#include "common/text/input_error.hpp"
#include "ops/cpu_quota.hpp"
#include "ops/logging.hpp"

namespace tickwire {
namespace {

std::list<LiveScene> load_scenes(const LiveOptions& live, Mishaps& mishaps, Keeper* keeper) {
  std::list<LiveScene> scenes;
  for (const std::string& file : live.scenes) {
    const LiveScene& scene = scenes.emplace_back(file, live, mishaps, keeper);
    if (std::ranges::count(scenes, scene.name(), &LiveScene::name) > 1) {
      throw InputError(file, "another scene is also called " + quote(scene.name()) +
                                 ", so clients could not tell them apart: rename one");
    }
    if (scenes.size() > 1) scene.check();  // The default room is about to check the first.
  }
  if (scenes.empty()) scenes.emplace_back("", live, mishaps, keeper);
  return scenes;
}

}  // namespace

void serve_scenes(const LiveOptions& live, const ServeOptions& options) {
  exit_on_signal_while_starting();
  const BackgroundLog log(options.log_level, options.log_format);
  require_private(live.state_dir, "--state-dir", options.web);
  require_private(live.record, "--record", options.web);
  require_private(live.record_dir, "--record-dir", options.web);
  Mishaps mishaps;
  const auto keeper = live.state_dir.empty() ? nullptr : std::make_unique<Keeper>(live.state_dir);
  std::list<LiveScene> scenes = load_scenes(live, mishaps, keeper.get());
  LobbyOptions rooms{.tick_rate = live.tick_rate,
                     .max_rooms = live.max_rooms,
                     .resume_time = std::chrono::seconds(live.resume_seconds)};
  for (LiveScene& scene : scenes) {
    rooms.scenes.push_back(
        {scene.name(), scene.seats(), std::bind_front(&LiveScene::open, &scene)});
  }
  if (keeper) keep_rooms(rooms, *keeper);
  // Before any room opens, or a port in use would leave a recording in the next attempt's way.
  Server server(options.bind, options.port, options.http_port);
  run_server(server, {.rooms = rooms, .threads = live.threads > 0 ? live.threads : usable_cpus()},
             options, mishaps.script_errors);
  if (keeper && !keeper->flush()) {
    throw std::runtime_error("a room could not be saved: the log says why");
  }
  if (mishaps.lost_recording) {
    throw std::runtime_error("a recording stopped early or never began: the log says why");
  }
}

}  // namespace tickwire
