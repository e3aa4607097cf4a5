#include "app/offline/state_printer.hpp"

#include <fmt/format.h>

#include "app/offline/output.hpp"
#include "proto/json/json.hpp"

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

void append_state(std::string& out, const GameState::Values& values) {
  if (values.empty()) return;
  google::protobuf::Struct all;
  all.mutable_fields()->insert(values.begin(), values.end());
  append_json(out += R"(,"state":)", all);
}

void append_players(std::string& out, const GameState& game) {
  if (game.players().empty()) return;
  out += R"(,"players":[)";
  for (const auto& [id, player] : game.players()) {
    append_json(out, player);
    out.pop_back();
    append_state(out, game.values(id));
    out += "},";
  }
  out.back() = ']';
}

void append_body(std::string& out, const BodyView& body, const GameState& game) {
  const BodyState& state = body.state;
  const Quat& turn = state.rotation;
  out.append(R"({"id":)").append(std::to_string(body.definition->id())).append(R"(,"name":)");
  append_json(out, body.definition->name());
  append_vector(out, "position", state.position);
  append_list(out, "rotation", {turn.x, turn.y, turn.z, turn.w});
  append_vector(out, "velocity", state.velocity);
  append_vector(out, "angularVelocity", state.angular_velocity);
  out += state.asleep ? R"(,"asleep":true)" : R"(,"asleep":false)";
  append_state(out, game.values(state.id));
  out += '}';
}

}  // namespace

void StatePrinter::add(const Snapshot& snapshot) {
  for (const pb::Event& event : snapshot.events) {
    game_.apply(event);
    append_json(next_element(events_), event);
  }
  for (const pb::Event& event : snapshot.private_events) append_json(next_element(events_), event);
  game_.remove(snapshot.removed);
}

void StatePrinter::add(int line, const pb::Result& result) {
  next_element(results_) += fmt::format(R"({{"line":{},{})", line, to_json(result).substr(1));
}

void StatePrinter::print(const Room& room) {
  line_.clear();
  line_ += fmt::format(R"({{"tick":{},"hash":{},"bodies":[)", room.tick(), hash_json(room.hash()));
  for (const BodyView& body : room.bodies()) {
    if (body.definition->motion() == pb::Body::STATIC) continue;
    append_body(line_.back() == '[' ? line_ : line_ += ',', body, game_);
  }
  line_ += ']';
  append_players(line_, game_);
  append_state(line_, game_.values());
  line_.append(R"(,"events":[)").append(events_);
  if (!results_.empty()) line_.append(R"(],"results":[)").append(results_);
  print_line(line_ += "]}");
  events_.clear();
  results_.clear();
}

}  // namespace tickwire::cli
