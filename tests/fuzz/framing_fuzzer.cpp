// A stream gives the same messages however it is split. The first byte is the size of the pieces.
#include "tests/fuzz/fuzz.hpp"

namespace tickwire::fuzz {
namespace {

std::vector<std::string> read(std::string_view stream, std::size_t piece) {
  constexpr std::size_t kLimit = 300;
  std::vector<std::string> messages;
  MessageReader reader(kLimit);
  try {
    for (std::size_t start = 0; start < stream.size(); start += piece) {
      const std::string copy(stream.substr(start, piece));  // So that reading past it is caught.
      std::string_view bytes = copy;
      while (const auto message = reader.next(bytes)) {
        require(messages.emplace_back(*message).size() <= kLimit, "the limit holds");
      }
    }
  } catch (const MessageTooLarge& error) {
    messages.emplace_back(error.what());
  }
  return messages;
}

}  // namespace

std::vector<std::string> seeds() {
  return {"\2" + framed(workshop().bodies(0)) + framed(pb::Body()) + framed(workshop())};
}

void run(std::string_view input) {
  if (input.empty()) return;
  const std::size_t piece = 1 + static_cast<unsigned char>(input[0]);
  require(read(input.substr(1), piece) == read(input.substr(1), input.size()),
          "splitting changes nothing");
}

}  // namespace tickwire::fuzz
