#include <csignal>

#include <gmock/gmock.h>

#include "common/auth/join_token.hpp"
#include "tests/net/websocket_client.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kSecret(32, 'k');
const Arguments kServer{program("tickwire-server"), "--http-port", "0", "--port", "0"};

/// A server whose secrets are in files, as an editor on Windows saves them.
struct Gated : testing::Test {
  void SetUp() override { ASSERT_TRUE(server.prints("listening on")) << server.err(); }

  [[nodiscard]] std::string token(const std::string& role,
                                  const std::string& flag = "--seconds=99") const {
    return lines(run({program("tickwire"), "token", "--player", "p1", "--room", "hall", "--role",
                      role, flag},
                     secrets)
                     .out)
        .at(0);
  }

  [[nodiscard]] Outcome cli(Arguments words, const Environment& environment = {}) const {
    words.insert(words.begin(), program("tickwire"));
    words.push_back(port.address());
    return run(words, environment);
  }

  TempDir folder;
  ReservedPort port;
  ReservedPort http_port;
  Environment secrets{
      {"TICKWIRE_JOIN_SECRET_FILE", folder.write("join", "\xEF\xBB\xBF" + kSecret + "\r\n")},
      {"TICKWIRE_ADMIN_TOKEN_FILE", folder.write("admin", "\xEF\xBB\xBFthe-key\r\n\r\n")}};
  Process server{{program("tickwire-server"), "--port", std::to_string(port.number()),
                  "--http-port", std::to_string(http_port.number()), "--log-level", "debug"},
                 secrets};
};

TEST_F(Gated, AdmitsOnlyBearersOnBothTransportsAndLogsNoSecret) {
  const std::string good = token("player");
  for (const std::string& given : {good, good + "x", std::string()}) {
    SocketClient tcp(port.number(), hello(pb::PLAIN, pb::PLAYER, given));
    WebSocketClient web(http_port.number());
    web.send(websocket_frame(hello(pb::PLAIN, pb::PLAYER, given)));
    for (SocketClient* client : std::initializer_list<SocketClient*>{&tcp, &web}) {
      if (given != good) {
        EXPECT_EQ(client->read_to_close().code(), pb::Close::UNAUTHORIZED);
        continue;
      }
      client->read_until([&] { return client->tick.has_value(); });
      EXPECT_EQ(client->welcome.value_or(pb::Welcome()).room(), "hall");
      EXPECT_EQ(client->game.players().begin()->second.name(), "p1");
    }
  }
  server.signal(SIGTERM);
  EXPECT_THAT(server.wait().err,
              AllOf(Not(HasSubstr(kSecret)), Not(HasSubstr(good)), Not(HasSubstr("the-key"))));
}

TEST_F(Gated, ResumesASeatWithAnExpiredTokenAndNothingElse) {
  const auto player = [&](const std::string& given, const std::string& resume) {
    return SocketClient(
        port.number(), say(R"({"hello": {"role": "PLAYER", "resumable": true, "token": ")" + given +
                           R"(", "resume": ")" + resume + R"("}})"));
  };
  SocketClient first = player(token("player"), "");
  first.read_until([&] { return first.welcome.has_value(); });
  const pb::Welcome welcome = first.welcome.value_or(pb::Welcome());

  const std::string expired = sign_join_token({"p1", "hall", "player", {}}, kSecret);
  EXPECT_THAT(player(expired, "").read_to_close().reason(), HasSubstr("expired"));
  EXPECT_EQ(player(expired, "hall:0").read_to_close().code(), pb::Close::CANNOT_RESUME);
  SocketClient back = player(expired, welcome.resume());
  back.read_until([&] { return back.welcome.has_value(); });
  EXPECT_EQ(back.welcome.value_or(pb::Welcome()).player(), welcome.player());
}

TEST_F(Gated, ServesTheCommandLineAndHealthChecks) {
  EXPECT_THAT(cli({"rooms"}).err, HasSubstr("needs a join token"));
  EXPECT_THAT(cli({"rooms", "--token", token("spectator")}).out, HasSubstr("hall"));
  EXPECT_EQ(cli({"rooms"}, {{"TICKWIRE_JOIN_TOKEN", token("spectator")}}).exit_code, 0);
  EXPECT_EQ(cli({"status"}, {{"TICKWIRE_ADMIN_TOKEN", "the-key"}}).exit_code, 0);
  EXPECT_EQ(cli({"status"}, secrets).exit_code, 0);
  EXPECT_EQ(cli({"health"}, secrets).exit_code, 0);
  EXPECT_THAT(http_get(http_port.number(), "/readyz"), HasSubstr("200 OK"));
  const Outcome load = cli({"load", "--clients", "3", "--seconds", "0.1", "--input-rate", "60",
                            "--token", token("player", "--crowd")});
  EXPECT_EQ(load.exit_code, 0) << load.out << load.err;
}

TEST(Secrets, ThatAreOfNoUseStopTheServerAndAreNotShown) {
  const TempDir folder;
  const std::string name = "TICKWIRE_JOIN_SECRET";
  const std::string file = name + "_FILE";
  const std::vector<std::pair<Environment, std::string>> cases{
      {{{name, ""}}, "at least 32 bytes"},
      {{{name, "hush"}}, "at least 32 bytes"},
      {{{name, "hush"}, {file, "hush"}}, "not both"},
      {{{file, "hush"}}, "No such file"},
      {{{file, folder.path()}}, "Is a directory"},
      {{{file, folder.write("two", "hush\nhush\n")}}, "one line"},
      {{{file, folder.write("wide", std::string("\xFF\xFEh\0", 4))}}, "UTF-16"},
      {{{file, folder.write("long", std::string(2049, 'k'))}}, "over 2048 bytes"},
      {{{"TICKWIRE_ADMIN_TOKEN_FILE", folder.write("blank", "\r\n")}}, "is empty"}};
  for (auto [environment, reason] : cases) {
    environment["XDG_STATE_HOME"] = folder.path();
    const Outcome outcome = run(kServer, environment);
    EXPECT_NE(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(reason), Not(HasSubstr("hush"))));
  }
}

TEST(PrivateFiles, AreNeverServedAsPages) {
  const TempDir folder;
  const std::string web = folder.path();
  const auto start = [&](Arguments words, Environment environment) {
    words.insert(words.begin(), kServer.begin(), kServer.end());
    environment.insert({{"TICKWIRE_WEB", web + "/"}, {"XDG_STATE_HOME", web + "/.state"}});
    Process server(words, environment);
    return server.prints("listening on") ? "serves" : server.err();
  };
  const auto refused = HasSubstr("inside the folder of --web");
  EXPECT_THAT(start({}, {{"TICKWIRE_JOIN_SECRET_FILE", folder.write("join", kSecret)}}), refused);
  EXPECT_THAT(start({}, {{"TICKWIRE_ADMIN_TOKEN_FILE", web + "/join"}}), refused);
  EXPECT_THAT(start({}, {{"XDG_STATE_HOME", web}}), refused);
  EXPECT_THAT(start({"--state-dir", web}, {}), refused);
  EXPECT_THAT(start({"--record-dir", web + "/.state/../new/"}, {}), refused);
  EXPECT_THAT(start({"--record", web + "/match.rec"}, {}), refused);
  EXPECT_EQ(start({"--state-dir", web + "/.rooms"},
                  {{"TICKWIRE_JOIN_SECRET_FILE", folder.write(".join", kSecret)}}),
            "serves");
}

TEST(PrivateFiles, ThatThisRunDoesNotUseAreNotServedEither) {
  const TempDir folder;
  const Arguments hidden{"game.lua",    "Game.LUA",   "game.lua~",    "game.lua.bak",
                         "join.secret", "key.pem",    "tls.key",      "admin-token",
                         "secret.txt",  "match.rec",  "prod.env",     "id_rsa",
                         "privkey.der", "secret.hex", "secrets.json", "credentials.yaml"};
  const Arguments served{"index.html", "scene.json", "key.png",           "secret-room.glb",
                         "tokens.js",  "lua.wasm",   "level-secrets.json"};
  for (const Arguments& names : {hidden, served}) {
    for (const std::string& name : names) folder.write(name, "text");
  }
  folder.write("privkey", "-----BEGIN PRIVATE KEY-----\n");
  folder.write("match.bin", "tickwire-recording 1\n");
  std::filesystem::create_symlink("game.lua", folder.path() / "link.js");
  const TestServer server({.arguments = {"--web", folder.path()}});
  const auto get = [&](const std::string& name) {
    return http_get(server.http_port(), "/" + name);
  };
  for (const Arguments& names : {hidden, {"privkey", "match.bin", "link.js", "game%2elua"}}) {
    for (const std::string& name : names) EXPECT_THAT(get(name), HasSubstr("404 Not")) << name;
  }
  for (const std::string& name : served) EXPECT_THAT(get(name), HasSubstr("200 OK")) << name;
}

TEST(AFullServer, StillAnswersStatusAndHealth) {
  const TestServer server({.arguments = {"--max-clients", "1"}});
  SocketClient only(server.port(), hello());
  only.read_until([&] { return only.welcome.has_value(); });
  EXPECT_EQ(SocketClient(server.port(), hello()).read_to_close().code(), pb::Close::SERVER_FULL);
  for (const char* command : {"status", "health"}) {
    const Outcome outcome =
        run({program("tickwire"), command, server.address()}, server.environment());
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  }
}

TEST(FatalErrors, AreJsonWhenTheLogIs) {
  const Environment json{{"TICKWIRE_LOG_FORMAT", "JSON"}, {"TICKWIRE_LOG_LEVEL", "off"}};
  for (const auto& [word, code] : {std::pair{"--scene=wrong", 1}, {"--port=wrong", 2}}) {
    const Outcome outcome = run({program("tickwire-server"), word}, json);
    EXPECT_EQ(outcome.exit_code, code);
    EXPECT_THAT(outcome.err,
                testing::MatchesRegex(R"(\{"time":.*"level":"error","message":".*wrong.*"\})"
                                      "\n"));
  }
}

}  // namespace
}  // namespace tickwire::test
