#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::client {

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7777;

  /// Reads HOST:PORT, [IPV6]:PORT, HOST or PORT. Throws InputError.
  static Address parse(std::string_view text);

  [[nodiscard]] std::string text() const;
  /// True of `localhost` and of loopback numbers. No name is looked up.
  [[nodiscard]] bool is_loopback() const;
};

}  // namespace tickwire::client
