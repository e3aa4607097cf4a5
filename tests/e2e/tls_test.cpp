#include <filesystem>

#include <gmock/gmock.h>

#include "tests/e2e/cli.hpp"
#include "tests/support/authority.hpp"

namespace tickwire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// By Python's own TLS and HTTP. Prints the status, the body's size and the body.
std::string fetch(const std::string& url, const std::string& root) {
  const Outcome outcome = run({"python3", "-c", R"(
import http.client, ssl, sys, urllib.parse
url = urllib.parse.urlsplit(sys.argv[1])
link = http.client.HTTPConnection(url.netloc)
if url.scheme == "https":
    link = http.client.HTTPSConnection(url.netloc, context=ssl.create_default_context(cafile=sys.argv[2]))
for _ in range(2):
    link.request("GET", url.path, headers={"Cookie": "c" * 9000})
    answer = link.getresponse()
    body = answer.read()
print(answer.status, len(body), body.decode()))",
                               url, root});
  return outcome.out + outcome.err;
}

struct UnderTls : testing::Test {
  /// Runs `tickwire COMMAND tls://... MORE` as an admin that trusts the authority.
  Outcome command(const std::string& name, const Arguments& more = {}) {
    Arguments words = tickwire({name, "tls://" + server.address(), "--tls-ca", authority.root()});
    words.insert(words.end(), more.begin(), more.end());
    return run(words, server.environment());
  }

  Arguments flags() {
    Arguments words = credentials.flags();
    words.insert(words.end(), {"--web", pages.path()});
    return words;
  }

  Authority authority;
  Credentials credentials = authority.issue();
  TempDir pages;
  TestServer server{{.arguments = flags()}};
};

TEST_F(UnderTls, EveryCommandWorks) {
  EXPECT_THAT(command("health").out, StartsWith("ok: "));
  EXPECT_THAT(command("rooms").out, HasSubstr("default"));
  EXPECT_THAT(command("status").out, HasSubstr("default"));
  EXPECT_EQ(
      command("send", {R"({"spawn":{"name":"probe","shape":{"sphere":{"radius":1}}}})"}).exit_code,
      0);
  EXPECT_THAT(command("kick", {"--player", "7"}).err, AllOf(HasSubstr("7"), Not(HasSubstr("TLS"))));
  Process watch(tickwire({"watch", server.address(), "--tls-ca", authority.root(), "--json"}));
  EXPECT_TRUE(watch.prints(R"("probe")"));
}

TEST_F(UnderTls, ACrowdOnTcpAndWebSocketGetsTheServersWorld) {
  const Outcome outcome =
      command("load", {"--clients", "20", "--seconds", "2", "--websocket", "0.5", "--http-port",
                       std::to_string(server.http_port()), "--decode", "1", "--input-rate", "30",
                       "--churn", "3", "--json"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(Json(outcome.out)["connected"].number(), 20);
}

TEST_F(UnderTls, ClientsCheckTheChainAndTheName) {
  const auto health = [](Arguments words, const Environment& environment = {}) {
    words.insert(words.begin(), "health");
    const Outcome outcome = run(tickwire(words), environment);
    return outcome.out + outcome.err;
  };
  const std::string address = "tls://" + server.address();
  const std::string root = authority.root();
  const Authority other;
  EXPECT_THAT(health({address}), HasSubstr("its certificate is not trusted"));
  EXPECT_THAT(health({address, "--tls-ca", other.root()}, {{"SSL_CERT_FILE", root}}),
              HasSubstr("its certificate is not trusted"));
  EXPECT_THAT(health({address, "--tls-ca", root, "--tls-name", "game.example"}),
              HasSubstr("hostname mismatch"));
  EXPECT_THAT(health({address, "--tls-ca", root, "--tls-name", "127.0.0.2"}),
              HasSubstr("IP address mismatch"));
  EXPECT_THAT(health({address, "--tls-ca", credentials.key}),
              HasSubstr("cannot read a PEM certificate"));

  EXPECT_THAT(health({address}, {{"SSL_CERT_FILE", root}}), StartsWith("ok: "));
  EXPECT_THAT(health({address}, {{"TICKWIRE_TLS_CA", root}}), StartsWith("ok: "));
  EXPECT_THAT(health({address, "--tls-ca", root, "--tls-name", "localhost"}), StartsWith("ok: "));
}

TEST_F(UnderTls, WebSocketBotsVerifyTheirOwnPort) {
  Authority other;
  const TestServer impostor({.arguments = other.issue().flags()});
  const Outcome outcome = command("load", {"--clients", "2", "--seconds", "1", "--websocket", "1",
                                           "--http-port", std::to_string(impostor.http_port())});
  EXPECT_NE(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("its certificate is not trusted"));
}

TEST_F(UnderTls, AContainersHealthCheckAcceptsItsServersOwnCertificateAlone) {
  const auto health = [&](const std::string& certificate) {
    return run(tickwire({"health"}), {{"TICKWIRE_PORT", std::to_string(server.port())},
                                      {"TICKWIRE_TLS_CERT", certificate}});
  };
  EXPECT_EQ(health(credentials.chain).exit_code, 0);
  EXPECT_THAT(health(authority.issue().chain).err, HasSubstr("not trusted"));
}

TEST_F(UnderTls, ServesPagesAndMetricsByHttpsAndOnlyProbesByHttp) {
  pages.write("large.txt", std::string(300'000, 'x'));
  const std::string root = authority.root();
  const std::string host = server.http_address();
  EXPECT_EQ(fetch("https://" + host + "/large.txt", root),
            "200 300000 " + std::string(300'000, 'x') + "\n");
  EXPECT_THAT(fetch("https://" + host + "/metrics", root), HasSubstr("tickwire_ticks_total"));
  for (const char* probe : {"/healthz", "/readyz"}) {
    EXPECT_THAT(fetch("http://" + host + probe, root), StartsWith("200 3 ok"));
  }
  for (const char* path : {"/metrics", "/ws", "/large.txt"}) {
    EXPECT_THAT(fetch("http://" + host + path, root),
                AllOf(StartsWith("400"), HasSubstr("use https://")));
  }
}

TEST_F(UnderTls, TakesVersionOnePointTwoAndLater) {
  const auto connect = [&](const std::string& version, const std::string& ciphers) {
    return run({"sh", "-c", "openssl s_client -brief \"$@\" </dev/null", "sh", "-connect",
                server.address(), version, "-cipher", ciphers + "@SECLEVEL=0"})
        .err;
  };
  EXPECT_THAT(connect("-tls1_3", "ALL"), HasSubstr("Protocol version: TLSv1.3"));
  EXPECT_THAT(connect("-tls1_2", "ALL"), HasSubstr("Protocol version: TLSv1.2"));
  EXPECT_THAT(connect("-tls1_2", "SHA1"), HasSubstr("alert handshake failure"));
  EXPECT_THAT(connect("-tls1_1", "ALL"), HasSubstr("alert protocol version"));
}

TEST_F(UnderTls, APlainClientIsToldToUseIt) {
  const Outcome outcome = run(tickwire({"rooms", server.address()}));
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("this port speaks TLS: use tls://"));
}

TEST_F(UnderTls, RenewsItsCertificateAndKeepsItsClients) {
  Process watch(tickwire({"watch", server.address(), "--tls-ca", authority.root(), "--json"}));
  ASSERT_TRUE(watch.prints("toTick"));
  const Credentials renewed = authority.issue({.names = "DNS:renewed.example", .rsa = true});

  std::filesystem::rename(renewed.chain, credentials.chain);
  ASSERT_TRUE(server.process().prints("keeping the old TLS certificate"));
  EXPECT_EQ(command("health").exit_code, 0);

  std::filesystem::rename(renewed.key, credentials.key);
  const Arguments new_name{"--tls-name", "renewed.example"};
  ASSERT_TRUE(eventually([&] { return command("health", new_name).exit_code == 0; }));
  command("send", {"--tls-name", "renewed.example",
                   R"({"spawn":{"name":"later","shape":{"sphere":{"radius":1}}}})"});
  EXPECT_TRUE(watch.prints(R"("later")"));
}

TEST(Tls, AClientOfAPlainPortIsToldSoAndSoIsTheLog) {
  for (const bool http : {false, true}) {
    TestServer server;
    const Outcome outcome =
        run(tickwire({"rooms", "tls://" + (http ? server.http_address() : server.address())}));
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_THAT(outcome.err, HasSubstr("that port does not speak TLS"));
    EXPECT_TRUE(server.process().prints("started without --tls-cert"));
  }
}

TEST(Tls, AnExpiredCertificateIsLoggedAndRefused) {
  Authority authority;
  TestServer server({.arguments = authority.issue({.days = 0}).flags()});
  EXPECT_TRUE(server.process().prints("the TLS certificate expired on"));
  EXPECT_THAT(run(tickwire({"health", server.address(), "--tls-ca", authority.root()})).err,
              HasSubstr("certificate has expired"));
}

TEST(Tls, ReadsOneFileWithBothAsWindowsSavesIt) {
  Authority authority;
  const Credentials pair = authority.issue();
  std::string text = "\xEF\xBB\xBF";
  for (const std::string& line : lines(read_text(pair.key) + read_text(pair.chain))) {
    text += line + "\r\n";
  }
  const TempDir folder;
  const std::string both = folder.write("both.pem", text);
  const TestServer server({.arguments = Credentials{both, both}.flags()});
  EXPECT_EQ(run(tickwire({"health", server.address(), "--tls-ca", authority.root()})).exit_code, 0);
}

TEST(Tls, TheServerDoesNotStartWithAWrongPairAndSaysWhy) {
  Authority authority;
  const auto [chain, key] = authority.issue();
  const TempDir folder;
  const auto refusal = [&](Arguments words) {
    words.insert(words.begin(), {program("tickwire-server"), "--port=0", "--http-port=0"});
    const Outcome outcome = run(words, {{"XDG_STATE_HOME", folder.path()}});
    EXPECT_NE(outcome.exit_code, 0);
    return outcome.err;
  };
  const auto refusal_of = [&](const Credentials& pair) { return refusal(pair.flags()); };
  EXPECT_THAT(refusal({"--tls-cert", chain}), HasSubstr("needs both --tls-cert and --tls-key"));
  EXPECT_THAT(refusal({"--tls-key", key}), HasSubstr("needs both --tls-cert and --tls-key"));
  EXPECT_THAT(refusal_of({chain, "missing.pem"}),
              HasSubstr(R"(--tls-key "missing.pem": No such file)"));
  EXPECT_THAT(refusal_of({folder.path(), key}), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_of({key, chain}), HasSubstr("holds no certificate"));
  EXPECT_THAT(refusal_of({folder.write("empty", ""), key}), HasSubstr("holds no certificate"));
  EXPECT_THAT(refusal_of({chain, chain}), HasSubstr("holds no private key"));
  EXPECT_THAT(refusal_of({chain, authority.issue().key}), HasSubstr("is not the key of"));
  EXPECT_THAT(refusal_of({chain, authority.issue({.rsa = true}).key}),
              HasSubstr("is not the key of"));
  EXPECT_THAT(refusal({"--tls-cert", chain, "--tls-key", folder.write("key", read_text(key)),
                       "--web", folder.path()}),
              HasSubstr("inside the folder of --web"));

  const std::string text = read_text(chain);
  EXPECT_THAT(refusal_of({folder.write("cut", text.substr(0, text.size() - 100)), key}),
              HasSubstr("a certificate in it cannot be used"));
  const Outcome locked = run({"openssl", "pkey", "-in", key, "-aes128", "-passout", "pass:word"});
  EXPECT_THAT(refusal_of({chain, folder.write("locked", locked.out)}), HasSubstr("passphrase"));
  EXPECT_THAT(refusal({"--tls-cert", chain, "--tls-key=" + read_text(key)}),
              AllOf(HasSubstr("not its text"), Not(HasSubstr("BEGIN"))));
}

}  // namespace
}  // namespace tickwire::test
