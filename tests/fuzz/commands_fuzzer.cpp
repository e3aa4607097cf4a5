// Commands against a real room, a tick apart. Whatever they lead to must survive a checkpoint.
#include "room/save/image.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/support/process.hpp"

namespace tickwire::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> all(1);
  for (const std::string& line : test::lines(source_file("tests/fuzz/commands.jsonl"))) {
    if (line.empty()) {
      all.emplace_back();
    } else {
      append_framed(all.back(), from_json<pb::Command>(line));
    }
  }
  return all;
}

void run(std::string_view input) {
  Room room(workshop(), 60);
  RoomImage image;
  image.apply(room.take_changes());
  for (const pb::Command& command : messages_in<pb::Command>(input)) {
    const std::uint64_t before = room.hash();
    const bool refused = !room.apply(command).error().empty();
    require(!refused || room.hash() == before, "a refused command changes nothing");
    play(room, 1);
    image.apply(room.take_changes());
  }
  pb::Checkpoint saved;
  image.write(saved);
  const Room restored({}, 60, &saved);
  for (const BodyView& body : room.bodies()) {
    if (body.definition->player() != 0) continue;
    pb::Ref ref;
    ref.set_id(body.definition->id());
    const BodyState state = restored.find(ref).value().state;
    require(state.position == body.state.position && state.velocity == body.state.velocity,
            "bodies come back as they were");
  }
}

}  // namespace tickwire::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  return tickwire::fuzz::mutate(tickwire::pb::Command::default_instance(), data, size, max_size,
                                seed);
}
