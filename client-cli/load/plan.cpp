#include "client-cli/load/plan.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <fmt/core.h>

#include "common/text/input_error.hpp"
#include "common/text/text.hpp"
#include "proto/json/json.hpp"

namespace tickwire::cli {

void CrowdPlan::write_input(std::size_t client, std::uint32_t sequence, pb::Input& input) const {
  if (!replayed.empty()) {
    // Each starts at a place of its own, or all would jump and shoot on the same tick.
    input = replayed[(client * replayed.size() / clients + sequence - 1) % replayed.size()];
  } else if (behaviour == Behaviour::kWander) {
    // Loops of changing width, which keep it near where it began.
    const double seconds = sequence / input_rate;
    const double heading = static_cast<double>(client) + seconds + std::sin(seconds / 2);
    input.mutable_move()->Resize(2, 0);
    input.set_move(0, static_cast<float>(std::cos(heading)));
    input.set_move(1, static_cast<float>(std::sin(heading)));
  }
}

std::string CrowdPlan::room_of(std::size_t client, const std::string& given) const {
  if (rooms == 1) return given;
  return fmt::format("{}-{}", given.empty() ? "load" : given, client % rooms + 1);
}

Vec3 CrowdPlan::camera_of(std::size_t client, Vec3 middle) const {
  // Steps of the plastic number's inverse powers fill a square without clumps.
  constexpr double kPlastic = 1.324717957244746;
  const auto along = [&](double step) {
    return std::fmod(0.5 + step * static_cast<double>(client), 1) - 0.5;
  };
  return middle + spread * Vec3(along(1 / kPlastic), 0, along(1 / (kPlastic * kPlastic)));
}

std::vector<Traits> deal_traits(const CrowdPlan& plan) {
  const auto count = [&](double share) {
    constexpr double kRoundingError = 1e-9;
    return std::ceil(share * static_cast<double>(plan.clients) - kRoundingError);
  };
  std::vector<Traits> all(plan.clients);
  std::minstd_rand random(plan.clients);
  for (double place = 0; Traits & traits : all) traits.websocket = place++ < count(plan.websocket);
  std::ranges::shuffle(all, random);
  for (double place = 0; Traits & traits : all) {
    traits.stalls = place < count(plan.stalled);
    traits.decodes = !traits.stalls && place < count(plan.stalled) + count(plan.decoding);
    ++place;
  }
  std::ranges::shuffle(all, random);
  return all;
}

std::vector<pb::Input> read_inputs(std::string_view text) {
  std::vector<pb::Input> inputs;
  text = without_byte_order_mark(text);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    read_json(line, inputs.emplace_back(), number);
  }
  if (inputs.empty()) throw InputError("holds no input");
  return inputs;
}

}  // namespace tickwire::cli
