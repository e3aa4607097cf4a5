#pragma once

#include <string>

#include "tests/support/process.hpp"

namespace tickwire::test {

/// The paths of two PEM files.
struct Credentials {
  std::string chain;
  std::string key;

  [[nodiscard]] Arguments flags() const { return {"--tls-cert", chain, "--tls-key", key}; }
};

struct CertificateRequest {
  std::string names = "DNS:localhost,IP:127.0.0.1";
  int days = 2;  // With none, it has expired.
  bool rsa = false;
};

/// A new certificate authority, made by `openssl`. Like a public one, it signs by an intermediate.
class Authority {
 public:
  Authority();

  /// What clients are to trust.
  [[nodiscard]] std::string root() const { return path("root.pem"); }
  Credentials issue(const CertificateRequest& request = {});

 private:
  [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() / name; }
  void sign(const std::string& name, const std::string& issuer, const std::string& extension,
            const CertificateRequest& request);

  TempDir folder_;
  int issued_ = 0;
};

}  // namespace tickwire::test
