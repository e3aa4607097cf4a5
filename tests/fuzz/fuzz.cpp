#include "tests/fuzz/fuzz.hpp"

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include <google/protobuf/stubs/logging.h>
#include <spdlog/spdlog.h>

#include "tests/support/process.hpp"

namespace tickwire::fuzz {

void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken promise: " + std::string(promise));
}

std::string source_file(const std::string& relative) {
  return test::read_text(test::source_path(relative));
}

std::string as_file(std::string_view bytes) {
  static const test::TempDir folder;
  return folder.write("input", bytes);
}

const pb::Scene& workshop() {
  static const auto scene = from_json<pb::Scene>(source_file("tests/checkpoint/workshop.json"));
  return scene;
}

void play(Room& room, int ticks) {
  while (ticks-- > 0) {
    for (const BodyState& state : room.step()->states) {
      require(std::isfinite(glm::length(state.position + state.velocity + state.angular_velocity) +
                            glm::length(state.rotation)),
              "bodies are finite");
    }
  }
}

}  // namespace tickwire::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  spdlog::set_level(spdlog::level::off);
  google::protobuf::SetLogHandler(nullptr);
  const char* const folder = std::getenv("TICKWIRE_SEEDS");
  if (folder == nullptr) return 0;
  int count = 0;
  for (const std::string& seed : tickwire::fuzz::seeds()) {
    std::ofstream(fmt::format("{}/seed-{}", folder, ++count), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tickwire::fuzz::run({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
