// A chain of packed blocks, each after a byte that gives its length.
#include <algorithm>

#include "proto/packed/packed.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace tickwire::fuzz {

std::vector<std::string> seeds() {
  const auto with_length = [](const std::string& block) {
    return static_cast<char>(block.size()) + block;
  };
  Room room(workshop(), 60);
  PackedEncoder encoder;
  std::vector<std::string> chains(2);
  for (int tick = 0; tick < 8; ++tick, room.step()) {
    const std::string block = encoder.encode(room.snapshot()->states, room.snapshot()->removed);
    chains[0] += with_length(block);
    if (tick >= 4) chains[1] += with_length(tick == 4 ? encoder.keyframe() : block);
    if (tick == 5) room.apply(from_json<pb::Command>(R"({"remove":{"name":"bob"}})"));
  }
  chains.push_back(with_length(encoder.bare_keyframe()));
  return chains;
}

void run(std::string_view input) {
  PackedDecoder decoder;
  while (!input.empty()) {
    const std::string block(input.substr(1, static_cast<unsigned char>(input[0])));
    input.remove_prefix(1 + block.size());
    try {
      const std::vector<BodyState>& states = decoder.decode(block).states;
      require(
          std::ranges::adjacent_find(states, std::greater_equal{}, &BodyState::id) == states.end(),
          "ids rise");
      for (const BodyState& state : states) {
        require(std::abs(glm::length(state.rotation) - 1) < 1e-3F, "rotations are whole");
      }
    } catch (const PackedError&) {  // A later keyframe must still be safe.
    }
  }
}

}  // namespace tickwire::fuzz
