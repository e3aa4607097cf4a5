// A checkpoint's bytes, and the messages in them past their checksum, up to the restored room's
// ticks.
#include "checkpoint/format.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace tickwire::fuzz {

std::vector<std::string> seeds() {
  const std::string sample = source_file("tests/checkpoint/format-2.checkpoint");
  return {sample, framed(checkpoint::decode(sample))};
}

void run(std::string_view input) {
  try {
    const std::vector messages = messages_in<pb::Checkpoint>(input);
    const pb::Checkpoint saved =
        checkpoint::decode(messages.empty() ? input : checkpoint::encode(messages[0]));
    pb::Scene scene;
    scene.set_script("unread.lua");  // It makes the room prepare a rehearsal.
    Room room(scene, 60, &saved);
    play(room, 3);
  } catch (const InputError&) {  // A refusal is the right answer.
  }
}

}  // namespace tickwire::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  return tickwire::fuzz::mutate(tickwire::pb::Checkpoint::default_instance(), data, size, max_size,
                                seed);
}
