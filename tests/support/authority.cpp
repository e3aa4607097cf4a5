#include "tests/support/authority.hpp"

#include <stdexcept>

namespace tickwire::test {
namespace {

void openssl(Arguments words) {
  words.insert(words.begin(), "openssl");
  const Outcome outcome = run(words);
  if (outcome.exit_code != 0) throw std::runtime_error("openssl failed: " + outcome.err);
}

}  // namespace

Authority::Authority() {
  sign("root", "root", "basicConstraints=critical,CA:TRUE", {});
  sign("middle", "root", "basicConstraints=critical,CA:TRUE", {});
}

Credentials Authority::issue(const CertificateRequest& request) {
  const std::string name = "server" + std::to_string(++issued_);
  sign(name, "middle", "subjectAltName=" + request.names, request);
  const std::string chain = read_text(path(name + ".pem")) + read_text(path("middle.pem"));
  return {folder_.write(name + ".chain", chain), path(name + ".key")};
}

void Authority::sign(const std::string& name, const std::string& issuer,
                     const std::string& extension, const CertificateRequest& request) {
  const std::string key = path(name + ".key");
  openssl({"req", "-new", "-noenc", "-newkey", request.rsa ? "rsa" : "ec", "-pkeyopt",
           request.rsa ? "rsa_keygen_bits:2048" : "ec_paramgen_curve:P-256", "-subj", "/CN=" + name,
           "-addext", extension, "-keyout", key, "-out", path("request")});
  Arguments words{"x509",
                  "-req",
                  "-in",
                  path("request"),
                  "-copy_extensions",
                  "copy",
                  "-days",
                  std::to_string(request.days),
                  "-out",
                  path(name + ".pem")};
  if (issuer == name) {
    words.insert(words.end(), {"-key", key});
  } else {
    words.insert(words.end(), {"-CA", path(issuer + ".pem"), "-CAkey", path(issuer + ".key")});
  }
  openssl(words);
}

}  // namespace tickwire::test
