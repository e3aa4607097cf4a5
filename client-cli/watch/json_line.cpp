#include "client-cli/watch/json_line.hpp"

#include <utility>

#include <fmt/core.h>

#include "proto/json/json.hpp"

namespace tickwire::cli {
namespace {

void append_numbers(std::string& out, std::initializer_list<float> numbers) {
  for (char before = '['; const float number : numbers) {
    append_json(out += std::exchange(before, ','), number);
  }
  out += ']';
}

}  // namespace

std::string json_line(const client::Replica& world, client::Seconds time) {
  std::string line =
      fmt::format(R"({{"time":{:.6f},"fromTick":{},"toTick":{},"alpha":{},"bodies":[)",
                  time.count(), world.from_tick(), world.to_tick(), world.alpha());
  for (const char* comma = ""; const auto& [id, body] : world.bodies()) {
    if (body.is_static()) continue;
    const auto& [p, q] = body.pose;
    line.append(std::exchange(comma, ",")).append(R"({"id":)");
    line += std::to_string(static_cast<std::uint32_t>(id));
    append_json(line += R"(,"name":)", body.name());
    append_numbers(line += R"(,"position":)", {p.x, p.y, p.z});
    append_numbers(line += R"(,"rotation":)", {q.x, q.y, q.z, q.w});
    if (body.definition->has_data()) append_json(line += R"(,"data":)", body.definition->data());
    line += '}';
  }
  line += R"(],"events":[)";
  for (const char* comma = ""; const pb::Event& event : world.events()) {
    append_json(line += std::exchange(comma, ","), event);
  }
  line += ']';
  if (!world.out_of_view().empty()) {
    for (const char* before = R"(,"outOfView":[)"; const BodyId id : world.out_of_view()) {
      line.append(std::exchange(before, ","))
          .append(std::to_string(static_cast<std::uint32_t>(id)));
    }
    line += ']';
  }
  return line += "}\n";
}

}  // namespace tickwire::cli
