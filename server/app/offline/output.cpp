#include "app/offline/output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>

namespace tickwire::cli {

void print_line(std::string_view line) {
  std::fwrite(line.data(), 1, line.size(), stdout);
  std::fputc('\n', stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

void complain(std::string_view message) { fmt::print(stderr, "tickwire-server: {}\n", message); }

std::string hash_json(std::uint64_t hash) { return fmt::format("\"{:016x}\"", hash); }

}  // namespace tickwire::cli
