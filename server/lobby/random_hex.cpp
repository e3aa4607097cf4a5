#include "lobby/random_hex.hpp"

#include <unistd.h>

#include <system_error>
#include <vector>

#include <fmt/format.h>

namespace tickwire {

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (getentropy(random.data(), bytes) != 0) {
    throw std::system_error(errno, std::generic_category(), "getentropy");
  }
  return fmt::format("{:02x}", fmt::join(random, ""));
}

}  // namespace tickwire
