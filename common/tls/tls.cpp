#include "common/tls/tls.hpp"

#include <array>
#include <new>
#include <system_error>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace tickwire {
namespace {

// These are for TLS 1.2. Those of 1.3 all have forward secrecy and authenticated encryption.
constexpr const char* kCiphers = "ECDHE+AESGCM:ECDHE+CHACHA20";

template <class Object>
Object* made(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

Tls::Wire& wire_of(BIO* bio) { return *static_cast<Tls::Wire*>(BIO_get_data(bio)); }

/// OpenSSL's own memory BIOs would copy every byte once more, and keep two buffers a connection.
const BIO_METHOD* wire_method() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* wire = made(BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "wire"));
    BIO_meth_set_read_ex(wire, [](BIO* bio, char* data, std::size_t size, std::size_t* count) {
      std::string_view& input = wire_of(bio).input;
      *count = input.copy(data, size);
      input.remove_prefix(*count);
      BIO_set_retry_read(bio);
      return *count > 0 ? 1 : 0;
    });
    BIO_meth_set_write(wire, [](BIO* bio, const char* data, int size) {
      wire_of(bio).output.append(data, size);
      return size;
    });
    BIO_meth_set_ctrl(
        wire, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return wire;
  }();
  return method;
}

// A new key costs as much as dozens of messages, and an honest peer needs one in many gigabytes.
bool has_too_many_chores(BIO* bio) {
  constexpr std::uint64_t kFree = 64;
  constexpr std::uint64_t kBytesForEachMore = 1 << 20;
  const std::uint64_t carried = BIO_number_read(bio) + BIO_number_written(bio);
  return wire_of(bio).chores > kFree + carried / kBytesForEachMore;
}

void count_chore(int, int, int content_type, const void*, std::size_t, SSL* ssl, void*) {
  if (content_type != SSL3_RT_HANDSHAKE && content_type != SSL3_RT_ALERT) return;
  BIO* bio = SSL_get_rbio(ssl);
  ++wire_of(bio).chores;
  if (has_too_many_chores(bio)) wire_of(bio).input = {};
}

}  // namespace

TlsContext make_tls_context() {
  TlsContext context(made(SSL_CTX_new(TLS_method())), SSL_CTX_free);
  // The system's own configuration may ask for more.
  if (SSL_CTX_get_min_proto_version(context.get()) < TLS1_2_VERSION) {
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  }
  SSL_CTX_set_cipher_list(context.get(), kCiphers);
  // Connections are long, so resuming one is not worth a cache that strangers could fill.
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context.get(), 0);
  // Otherwise each connection keeps 33 kB of them.
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  return context;
}

std::string take_openssl_error() {
  const unsigned long error = ERR_peek_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(error)) return std::generic_category().message(ERR_GET_REASON(error));
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "unknown error";
}

bool starts_like_tls(std::string_view bytes) { return bytes.starts_with("\x16\x03"); }

Tls::Tls(const TlsContext& context) : ssl_(made(SSL_new(context.get())), SSL_free) {
  BIO* bio = made(BIO_new(wire_method()));
  BIO_set_data(bio, &wire_);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_.get(), bio, bio);
  SSL_set_accept_state(ssl_.get());
}

Tls::Tls(const TlsContext& context, const std::string& name) : Tls(context) {
  SSL* ssl = ssl_.get();
  SSL_set_connect_state(ssl);
  SSL_set_verify(ssl, SSL_VERIFY_PEER, nullptr);
  SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  const bool is_number = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), name.c_str()) == 1;
  // OpenSSL would check no name at all if it were empty, and any below it after a leading dot.
  if (!is_number &&
      (name.empty() || name.starts_with('.') || SSL_set1_host(ssl, name.c_str()) != 1 ||
       SSL_set_tlsext_host_name(ssl, name.c_str()) != 1)) {
    throw TlsError("a certificate cannot be checked against that host name");
  }
  std::string_view nothing;
  shake_hands(nothing);
}

void Tls::shake_hands(std::string_view& bytes) {
  if (!bytes.empty() && !std::exchange(heard_, true) && bytes[0] != SSL3_RT_HANDSHAKE &&
      bytes[0] != SSL3_RT_ALERT) {
    throw TlsError("that port does not speak TLS");
  }
  ERR_clear_error();
  wire_.input = bytes;
  const int result = SSL_do_handshake(ssl_.get());
  bytes = std::exchange(wire_.input, {});
  established_ = result == 1;
  if (!established_) return check(result);
  SSL_set_msg_callback(ssl_.get(), count_chore);
}

void Tls::receive(std::string_view bytes, std::string& plain) {
  if (!established_) shake_hands(bytes);
  if (!established_) return;
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  ERR_clear_error();
  for (wire_.input = bytes; !wire_.input.empty() && !closed_;) {
    const int count = SSL_read(ssl_.get(), record.data(), record.size());
    if (count > 0) plain.append(record.data(), count);
    if (count <= 0) check(count);
  }
  if (has_too_many_chores(SSL_get_rbio(ssl_.get()))) {
    throw TlsError("TLS failed: the peer changes its keys too often");
  }
}

void Tls::send(std::string_view plain) {
  std::size_t count = 0;
  if (!plain.empty() && SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &count) != 1) {
    throw TlsError("TLS failed: " + take_openssl_error());
  }
}

void Tls::close() {
  if ((SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) == 0) SSL_shutdown(ssl_.get());
}

void Tls::check(int result) {
  const int error = SSL_get_error(ssl_.get(), result);
  closed_ = error == SSL_ERROR_ZERO_RETURN;
  if (error == SSL_ERROR_WANT_READ || (closed_ && established_)) return;
  const std::string cause = take_openssl_error();
  if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
    throw TlsError(std::string("its certificate is not trusted: ") +
                   X509_verify_cert_error_string(verdict));
  }
  throw TlsError((established_ ? "TLS failed: " : "the TLS handshake failed: ") + cause);
}

}  // namespace tickwire
