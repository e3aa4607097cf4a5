#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tickwire::client {

/// How a server's certificate is verified. It always is.
struct TlsOptions {
  std::string ca_file;      // PEM, with the authorities to trust. Empty for the system's.
  std::string name;         // What the certificate must be for. Empty for the address's host.
  std::string pinned_file;  // In place of both: PEM, whose first certificate alone is accepted.
};

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7777;
  std::optional<TlsOptions> tls;  // None for plain TCP.

  /// Reads HOST:PORT, [IPV6]:PORT, HOST or PORT, each also after tls://. Throws InputError.
  static Address parse(std::string_view text);

  /// HOST:PORT.
  [[nodiscard]] std::string text() const;
  /// True of `localhost` and of loopback numbers. No name is looked up.
  [[nodiscard]] bool is_loopback() const;
};

}  // namespace tickwire::client
