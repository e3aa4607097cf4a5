#pragma once

#include <string>

#include "common/tls/tls.hpp"

namespace tickwire {

/// The server's certificate chain and private key, from PEM files, which may be one and the same.
class Certificate {
 public:
  /// Throws InputError, naming the flag and the file at fault.
  Certificate(std::string chain_file, std::string key_file);

  /// Reads the files again. If they have changed it takes them up, or logs once why it cannot.
  void renew();
  /// A new connection gets this. Those that are open keep theirs.
  [[nodiscard]] const TlsContext& context() const { return context_; }

 private:
  void load();

  std::string chain_file_;
  std::string key_file_;
  std::string loaded_;   // The text of both.
  std::string problem_;  // The last that was logged.
  TlsContext context_;
};

}  // namespace tickwire
