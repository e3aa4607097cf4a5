#include "net/tls/certificate.hpp"

#include <cerrno>
#include <ctime>
#include <fstream>
#include <system_error>
#include <utility>

#include <fmt/chrono.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <spdlog/spdlog.h>

#include "common/text/input_error.hpp"

namespace tickwire {
namespace {

constexpr std::size_t kMaxFileBytes = 100 << 10;  // OpenSSL's clients take no longer chain.

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// A file's text, and how errors name it.
struct Pem {
  Pem(const std::string& flag, const std::string& path) : place(flag + ' ' + quote(path)) {
    if (path.find("-----BEGIN") != std::string::npos) {
      throw InputError(flag, "must be the path of a file, not its text");
    }
    std::ifstream file(path, std::ios::binary);
    text.resize(kMaxFileBytes + 1);
    if (file.read(text.data(), std::ssize(text))) throw InputError(place, "it is over 100 KiB");
    if (!file.eof()) throw InputError(place, std::generic_category().message(errno));
    text.resize(file.gcount());
  }

  [[nodiscard]] Owned<BIO> open() const {
    return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all};
  }

  std::string place;
  std::string text;
};

// Without this, OpenSSL would wait for one to be typed.
int no_passphrase(char*, int, int, void*) { return -1; }

void use_chain(SSL_CTX* context, const Pem& pem) {
  const Owned<BIO> text = pem.open();
  const auto next = [&] {
    return Owned<X509>(PEM_read_bio_X509(text.get(), nullptr, no_passphrase, nullptr), X509_free);
  };
  const Owned<X509> own = next();
  if (!own) throw InputError(pem.place, "it holds no certificate in PEM form (BEGIN CERTIFICATE)");
  bool usable = SSL_CTX_use_certificate(context, own.get()) == 1;
  while (const Owned<X509> issuer = usable ? next() : Owned<X509>(nullptr, X509_free)) {
    usable = SSL_CTX_add1_chain_cert(context, issuer.get()) == 1;
  }
  if (!usable || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    throw InputError(pem.place, "a certificate in it cannot be used: " + take_openssl_error());
  }
}

void use_key(SSL_CTX* context, const Pem& pem, const Pem& chain) {
  const Owned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(pem.open().get(), nullptr, no_passphrase, nullptr), EVP_PKEY_free);
  if (!key) {
    throw InputError(pem.place, pem.text.find("ENCRYPTED") != std::string::npos
                                    ? "the key has a passphrase: remove it with `openssl pkey`"
                                    : "it holds no private key in PEM form (BEGIN PRIVATE KEY)");
  }
  if (X509_check_private_key(SSL_CTX_get0_certificate(context), key.get()) != 1 ||
      SSL_CTX_use_PrivateKey(context, key.get()) != 1) {
    throw InputError(pem.place, "it is not the key of the first certificate in " + chain.place);
  }
}

void log_validity(const X509* certificate) {
  std::tm end{};
  ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &end);
  const std::string until = fmt::format("{:%F %T} UTC", end);
  if (X509_cmp_current_time(X509_get0_notAfter(certificate)) < 0) {
    spdlog::error("the TLS certificate expired on {}: clients will refuse it", until);
  } else if (X509_cmp_current_time(X509_get0_notBefore(certificate)) > 0) {
    spdlog::warn("the TLS certificate is not valid yet, by this machine's clock");
  } else {
    spdlog::info("using a TLS certificate that is valid until {}", until);
  }
}

}  // namespace

Certificate::Certificate(std::string chain_file, std::string key_file)
    : chain_file_(std::move(chain_file)), key_file_(std::move(key_file)) {
  if (chain_file_.empty() || key_file_.empty()) {
    throw InputError("TLS needs both --tls-cert and --tls-key");
  }
  load();
}

void Certificate::renew() {
  try {
    load();
    problem_.clear();
  } catch (const InputError& error) {
    if (std::exchange(problem_, error.what()) == error.what()) return;
    spdlog::warn("keeping the old TLS certificate: {}", problem_);
  }
}

void Certificate::load() {
  const Pem chain("--tls-cert", chain_file_);
  const Pem key("--tls-key", key_file_);
  if (context_ && loaded_ == chain.text + key.text) return;
  TlsContext context = make_tls_context();
  ERR_clear_error();
  use_chain(context.get(), chain);
  use_key(context.get(), key, chain);
  log_validity(SSL_CTX_get0_certificate(context.get()));
  context_ = std::move(context);
  loaded_ = chain.text + key.text;
}

}  // namespace tickwire
