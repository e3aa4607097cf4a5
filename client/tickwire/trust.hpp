#pragma once

#include <memory>
#include <string>

#include "common/tls/tls.hpp"
#include "tickwire/address.hpp"

namespace tickwire::client {

/// Starts TLS connections that verify the server at an address.
class Trust {
 public:
  /// Throws InputError if a file cannot be used.
  Trust(const std::string& host, const TlsOptions& options);

  /// Throws TlsError.
  [[nodiscard]] std::unique_ptr<Tls> connect() const;

 private:
  std::string name_;
  TlsContext context_;
};

}  // namespace tickwire::client
