#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <list>

#include <gmock/gmock.h>
#include <openssl/ssl.h>

#include "common/os/file_limit.hpp"
#include "net/tls/certificate.hpp"
#include "tests/net/running_server.hpp"
#include "tests/support/authority.hpp"
#include "tickwire/trust.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

class TlsClient : public SocketClient {
 public:
  /// Its hello goes in one write with the end of its handshake.
  TlsClient(std::uint16_t port, const client::Trust& trust, const std::string& greeting)
      : SocketClient(port), tls(trust.connect()) {
    send(std::exchange(tls->output(), {}));
    read_until([&] { return tls->established(); });
    say(greeting);
    read_until([&] { return tick.has_value(); });
  }

  std::string sealed(const std::string& text) {
    tls->send(text);
    return std::exchange(tls->output(), {});
  }
  void say(const std::string& text) { send(sealed(text)); }

  std::unique_ptr<Tls> tls;

 private:
  void take(std::string_view bytes) override {
    std::string plain;
    tls->receive(bytes, plain);
    receive(plain);
  }
};

struct TlsServer {
  explicit TlsServer(int bodies = 3, std::chrono::milliseconds handshake_time = 60s)
      : running(bodies, 1000, [&](Service& service) {
          pair = authority.issue();
          service.tls = {pair.chain, pair.key, handshake_time};
          service.io_threads = 3;
        }) {}

  TlsClient join(pb::Role role = pb::SPECTATOR) {
    return {running.port, trust, hello(pb::PLAIN, role, kToken)};
  }

  Authority authority;
  Credentials pair;
  client::Trust trust{"localhost", {.ca_file = authority.root()}};
  RunningServer running;
};

TEST(TlsPort, CarriesMessagesFarLargerThanARecord) {
  TlsServer server;
  TlsClient admin = server.join(pb::ADMIN);
  admin.say(spawn_request(1, std::string(4 << 20, 'x')));
  admin.read_until([&] { return !admin.replies.empty(); });
  server.running.step(admin);
  EXPECT_TRUE(admin.shows(server.running.world));
}

TEST(TlsPort, ReadsRecordsThatComeAByteAtATimeOrTogether) {
  TlsServer server;
  TlsClient client = server.join();
  for (const char byte : client.sealed(ping(1))) client.send({&byte, 1});
  const std::string second = client.sealed(ping(2));
  client.send(second + client.sealed(ping(3)));
  client.read_until([&] { return client.pongs.size() == 3; });
  EXPECT_THAT(client.pongs, testing::ElementsAre(1, 2, 3));
}

TEST(TlsPort, SkipsAStalledClientToThePresent) {
  TlsServer server(600);
  TlsClient healthy = server.join();
  TlsClient stalled = server.join();
  for (int i = 0; i < 150; ++i) server.running.step(healthy);
  server.running.catch_up(stalled);
  EXPECT_TRUE(stalled.shows(server.running.world));
  EXPECT_LT(stalled.frames, 50);
}

TEST(TlsPort, SharesACrowdAmongIoThreads) {
  raise_file_limit();
  TlsServer server;
  std::list<TlsClient> crowd;
  for (int i = 0; i < 400; ++i) crowd.push_back(server.join());
  for (std::size_t tick = 1; tick <= 5; ++tick) {
    ++server.running.world.allowed;
    for (TlsClient& client : crowd) client.say(ping(tick));
    for (TlsClient& client : crowd) {
      client.read_until([&] { return client.tick == tick && client.pongs.size() == tick; });
      ASSERT_TRUE(client.shows(server.running.world));
    }
  }
}

TEST(TlsPort, DropsAClientWhoseRecordWasAlteredAndNoOther) {
  TlsServer server;
  TlsClient healthy = server.join();
  TlsClient altered = server.join();
  std::string record = altered.sealed(ping(1));
  record.back() ^= 1;
  altered.send(record);
  EXPECT_THROW(altered.read_to_close(), TlsError);
  EXPECT_TRUE(altered.pongs.empty());
  server.running.step(healthy);
}

TEST(Tls, EndsWhenThePeerChangesItsKeysOverAndOver) {
  Authority authority;
  const Credentials pair = authority.issue();
  Tls server(Certificate(pair.chain, pair.key).context());
  const std::unique_ptr<SSL, void (*)(SSL*)> client(SSL_new(make_tls_context().get()), SSL_free);
  SSL_set_bio(client.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  std::string plain;
  const auto exchange = [&] {
    SSL_connect(client.get());
    std::string bytes(BIO_pending(SSL_get_wbio(client.get())), 0);
    BIO_read(SSL_get_wbio(client.get()), bytes.data(), static_cast<int>(bytes.size()));
    server.receive(bytes, plain);
    bytes = std::exchange(server.output(), {});
    BIO_write(SSL_get_rbio(client.get()), bytes.data(), static_cast<int>(bytes.size()));
  };
  const auto change_keys = [&](int times) {
    for (int i = 0; i < times; ++i) {
      SSL_key_update(client.get(), SSL_KEY_UPDATE_NOT_REQUESTED);
      SSL_write(client.get(), "x", 1);
      exchange();
    }
  };
  for (int flight = 0; flight < 2; ++flight) exchange();
  change_keys(64);
  EXPECT_EQ(plain, std::string(64, 'x'));
  EXPECT_THROW(change_keys(1), TlsError);
}

TEST(TlsPort, AnswersAPlainProbeWhileHandshakesAreHeldUp) {
  TlsServer server;
  server.join();
  // The handshakes' thread waits at this pipe when it next rereads the key.
  const std::string pipe = server.pair.key + ".pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  std::filesystem::rename(pipe, server.pair.key);
  const Descriptor writer(open(server.pair.key.c_str(), O_WRONLY | O_CLOEXEC));
  std::filesystem::remove(server.pair.key);
  EXPECT_THAT(http_get(server.running.server.http_port(), "/healthz"), testing::HasSubstr(" 200 "));
}

TEST(TlsPort, GivesItsReasonAndThenEndsTlsInOrder) {
  TlsServer server;
  TlsClient client = server.join();
  server.running.server.stop();
  EXPECT_EQ(client.read_to_close().code(), pb::Close::SHUTTING_DOWN);
  EXPECT_TRUE(client.tls->closed());
}

TEST(TlsPort, DropsHandshakesThatTakeTooLong) {
  const TlsServer server(3, 50ms);
  const std::string start = server.trust.connect()->output().substr(0, 40);
  for (const std::uint16_t port : {server.running.port, server.running.server.http_port()}) {
    EXPECT_EQ(SocketClient(port).read(), "");
    EXPECT_EQ(SocketClient(port, start).read(), "");
  }
}

TEST(TlsPort, LetsANewcomerInWhileStrangersHoldEveryHandshake) {
  raise_file_limit();
  TlsServer server;
  std::list<SocketClient> strangers;
  for (int i = 0; i < 2049; ++i) strangers.emplace_back(server.running.port);
  EXPECT_TRUE(server.join().shows(server.running.world));
  EXPECT_EQ(strangers.front().read(), "");
}

}  // namespace
}  // namespace tickwire::test
