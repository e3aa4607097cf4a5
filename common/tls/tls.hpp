#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

struct ssl_st;
struct ssl_ctx_st;

namespace tickwire {

/// The connection is over. The text says why, for a person.
class TlsError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// OpenSSL's settings for any number of connections, on any threads.
using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// TLS 1.2 or later with forward secrecy, as yet with no certificate and no trust.
TlsContext make_tls_context();
/// The cause of this thread's last failure in OpenSSL, which it then forgets.
std::string take_openssl_error();
/// Whether a stream that starts so is a TLS handshake. Neither a hello nor HTTP can start so.
bool starts_like_tls(std::string_view bytes);

/// One end of a TLS connection, without the socket: bytes go in and out, and no call waits.
/// Its calls throw TlsError, after which the output may hold an alert for the peer.
class Tls {
 public:
  /// The server's end.
  explicit Tls(const TlsContext& context);
  /// The client's end, with its first message in the output. `name` is a host name or an IP
  /// address, which the server's certificate must bear.
  Tls(const TlsContext& context, const std::string& name);
  Tls(const Tls&) = delete;

  /// Takes from the front of `bytes` only what belongs to the handshake.
  void shake_hands(std::string_view& bytes);
  /// Takes all the bytes, the handshake's too, and appends the text in them to `plain`.
  void receive(std::string_view bytes, std::string& plain);
  /// Adds to the output. It must be established.
  void send(std::string_view plain);
  /// Adds the notice that nothing follows to the output, once.
  void close();

  /// Bytes for the socket. The caller removes those that it has taken.
  [[nodiscard]] std::string& output() { return wire_.output; }
  [[nodiscard]] bool established() const { return established_; }
  /// Whether the peer has said that nothing follows.
  [[nodiscard]] bool closed() const { return closed_; }

  struct Wire {
    std::string_view input;
    std::string output;
    std::uint64_t chores = 0;  // Changes of key and warnings, since the handshake.
  };

 private:
  /// Returns if a call that failed only needs more input, or met the end of it.
  void check(int result);

  Wire wire_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  bool heard_ = false;
  bool established_ = false;
  bool closed_ = false;
};

}  // namespace tickwire
