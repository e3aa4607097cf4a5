#include "common/auth/secret.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "common/text/input_error.hpp"
#include "common/text/text.hpp"

namespace tickwire {
namespace {

constexpr std::size_t kMaxFileBytes = 2048;  // A token must fit in a hello.
constexpr const char* kSpace = " \t\r\n";

// The errors leave out the path, as it may be the secret itself, put in the wrong variable.
std::string read_secret(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxFileBytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (file) throw InputError("the file is over " + std::to_string(kMaxFileBytes) + " bytes");
  if (!file.eof()) throw InputError("the file cannot be read", std::strerror(errno));
  text.resize(file.gcount());

  text = std::string(without_byte_order_mark(text));
  text.erase(0, text.find_first_not_of(kSpace));
  text.erase(text.find_last_not_of(kSpace) + 1);
  if (text.empty()) throw InputError("the file is empty");
  if (std::ranges::any_of(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; })) {
    throw InputError("the file must hold one line of text, in UTF-8");
  }
  return text;
}

}  // namespace

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<std::string> secret_from_environment(const std::string& name) {
  const std::optional<std::string> path = variable(name + "_FILE");
  if (!path) return variable(name);
  if (variable(name)) throw InputError("set " + name + " or " + name + "_FILE, not both");
  return within([&] { return name + "_FILE"; }, [&] { return read_secret(*path); });
}

bool matches_in_constant_time(std::string_view guess, std::string_view secret) {
  volatile std::size_t difference = guess.size() ^ secret.size();
  for (std::size_t i = 0; i < guess.size(); ++i) {
    difference = difference | static_cast<unsigned char>(guess[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

}  // namespace tickwire
