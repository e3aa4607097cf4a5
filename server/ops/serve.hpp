#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "proto/snapshot.hpp"

namespace CLI {
class App;
}

namespace tickwire {

struct ServeOptions {
  std::string bind = "127.0.0.1";
  std::uint16_t port = 7777;  // For both ports, 0 picks a free one.
  std::uint16_t http_port = 7778;
  std::size_t max_clients = 10'000;
  std::string web;  // Empty for the viewer alone.
  std::vector<std::string> allowed_origins;
  std::string log_level = "info";
};

struct LiveOptions {
  std::string scene;  // Empty for the built-in scene.
  int tick_rate = 60;
  std::string record;  // Empty for no recording.
};

/// These add a flag for each field, which can also be set as TICKWIRE_<FLAG>.
void add_flags(CLI::App& app, ServeOptions& options);
void add_flags(CLI::App& app, LiveOptions& options);

/// Gives a recording's snapshots in order, from tick 0, and then null.
using NextSnapshot = std::function<std::shared_ptr<const Snapshot>()>;

/// These set up logging and serve until SIGTERM or SIGINT. They throw if they cannot start, with a
/// message for the user. A recording starts when its first viewer joins, and stays on its last
/// tick.
void serve_scene(const pb::Scene& scene, const LiveOptions& live, const ServeOptions& options);
void serve_recording(NextSnapshot next, int tick_rate, const ServeOptions& options);

}  // namespace tickwire
