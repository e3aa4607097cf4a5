#include <csignal>

#include <gmock/gmock.h>

#include "tests/net/websocket_client.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using testing::Pair;
using testing::StartsWith;

TEST(WebSocket, CarriesTheSameWorldAsTcp) {
  TestServer server;
  WebSocketClient page(server.http_port());
  EXPECT_THAT(page.response, AllOf(StartsWith("HTTP/1.1 101"),
                                   HasSubstr("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")));  // RFC 6455, 1.3.
  page.send(websocket_frame(hello(pb::PACKED)));
  SocketClient program(server.port(), hello(pb::PACKED));
  page.read_until([&] { return page.frames > 5; });
  program.read_until([&] { return program.frames > 5; });
  server.process().signal(SIGTERM);
  EXPECT_EQ(page.read_to_close().code(), pb::Close::SHUTTING_DOWN);
  program.read_to_close();
  EXPECT_EQ(page.tick, program.tick);
  EXPECT_EQ(page.bodies, program.bodies);
  EXPECT_THAT(page.control_frames, ElementsAre(Key(Opcode::kClose)));
}

TEST(WebSocket, ReadsTheStreamHoweverItIsCut) {
  const TestServer server;
  WebSocketClient page(server.http_port());
  const std::string said = hello(pb::NO_FRAMES) + ping(1) + ping(2);
  const std::string frames =
      websocket_frame(said.substr(0, 3), Opcode::kBinary, false) +
      websocket_frame("alive?", Opcode::kPing) + websocket_frame("", Opcode::kPong) +
      websocket_frame(said.substr(3), Opcode::kContinuation) + websocket_frame("");
  for (const char byte : frames) page.send({&byte, 1});
  std::string burst;
  for (int id = 3; id <= 300; ++id) burst += websocket_frame(ping(id));
  page.send(burst);
  page.read_until([&] { return page.pongs.size() == 300; });
  EXPECT_TRUE(std::ranges::is_sorted(page.pongs));
  EXPECT_THAT(page.control_frames, ElementsAre(Pair(Opcode::kPong, "alive?")));
}

TEST(WebSocket, ChargesPingsForTheirWorkAndNotJustTheirBytes) {
  const TestServer server;
  WebSocketClient page(server.http_port());
  std::string pings;
  for (int i = 0; i < 1000; ++i) pings += websocket_frame("", Opcode::kPing);
  const auto start = std::chrono::steady_clock::now();
  page.send(pings);
  page.read_until([&] { return page.control_frames.size() == 1000; });
  page.send(websocket_frame(hello()));
  page.read_until([&] { return page.tick.has_value(); });
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(200));
}

TEST(WebSocket, CarriesMessagesFarLargerThanItsBuffers) {
  const TestServer server;
  pb::ClientMessage spawn;
  pb::Body& body = *spawn.mutable_request()->mutable_command()->mutable_spawn();
  body.set_name("large");
  for (int i = 0; i < 300'000; ++i) {
    body.mutable_shape()->mutable_hull()->add_points(static_cast<float>(i * 7919U % 1009 % 5));
  }
  WebSocketClient admin(server.http_port());
  admin.send(websocket_frame(hello(pb::PACKED, pb::ADMIN, "test-token") + framed(spawn)));
  admin.read_until([&] { return !admin.replies.empty(); });
  ASSERT_EQ(admin.replies[0].result().error(), "");
  admin.read_until([&] { return admin.tick >= admin.replies[0].result().tick(); });
  EXPECT_EQ(admin.names[BodyId{admin.replies[0].result().id()}], "large");
  EXPECT_GT(admin.bytes_received, 1'000'000);
}

TEST(WebSocket, AnswersACloseABrokenFrameAndText) {
  const TestServer server;
  const std::string unmasked = "\x82\x01x";
  for (const std::string& bytes : {websocket_frame("\x03\xE8", Opcode::kClose), unmasked}) {
    WebSocketClient page(server.http_port());
    page.send(bytes);
    page.read_to_close();
    EXPECT_THAT(page.control_frames, ElementsAre(Key(Opcode::kClose)));
  }
  WebSocketClient page(server.http_port());
  page.send(websocket_frame("{}", Opcode::kText));
  EXPECT_THAT(page.read_to_close().reason(), HasSubstr("must be binary"));
}

TEST(WebSocket, LetsInLocalAndNamedPagesOnly) {
  TestServer server({.arguments = {"--allow-origin", "https://game.example"}});
  const auto answer = [&](const std::string& headers) {
    return WebSocketClient(server.http_port(), websocket_request(headers)).response;
  };
  const std::string local = "Host: " + server.http_address() + "\r\n";
  EXPECT_THAT(answer(local + "Origin: http://localhost:5173\r\n"), HasSubstr(" 101 "));
  EXPECT_THAT(answer(local + "Cookie: " + std::string(4000, 'x') + "\r\n"), HasSubstr(" 101 "));
  EXPECT_THAT(answer(local + "Origin: https://game.example\r\n"), HasSubstr(" 101 "));
  EXPECT_THAT(answer(local + "Origin: https://other.example\r\n"), HasSubstr(" 403 "));
  EXPECT_THAT(answer("Host: other.example\r\nOrigin: http://other.example\r\n"),
              HasSubstr(" 403 "));
  EXPECT_THAT(answer(""), HasSubstr(" 400 "));
  EXPECT_THAT(http_get(server.http_port(), "/ws"), HasSubstr(" 426 "));
  EXPECT_TRUE(server.process().prints("name them with --allow-origin"));
}

TEST(Pages, AreServedWholeAndOnlyOnceWhileUnchanged) {
  const TempDir folder;
  std::string level(300'000, 'x');
  level.back() = '!';
  folder.write("level.glb", level);
  const TestServer server({.arguments = {"--web", folder.path()}});
  const auto get = [&](const std::string& headers) {
    return http_exchange(server.http_port(), "GET /level.glb?v=1 HTTP/1.0\r\n" + headers + "\r\n");
  };
  const std::string first = get("");
  EXPECT_THAT(first, AllOf(HasSubstr("model/gltf-binary"), EndsWith("\r\n\r\n" + level)));

  const std::size_t tag = first.find("ETag: ") + 6;
  const std::string cached = "If-None-Match: " + first.substr(tag, first.find('\n', tag) + 1 - tag);
  EXPECT_THAT(get(cached), AllOf(HasSubstr(" 304 "), EndsWith("\r\n\r\n")));
  folder.write("level.glb", "new");
  EXPECT_THAT(get(cached), EndsWith("\r\n\r\nnew"));

  EXPECT_THAT(get("Origin: http://localhost:5173\r\n"),
              HasSubstr("Access-Control-Allow-Origin: http://localhost:5173"));
  EXPECT_THAT(get("Origin: http://other.example\r\n"), Not(HasSubstr("Access-Control")));
  EXPECT_THAT(get("Host: other.example\r\n"), HasSubstr(" 403 "));
}

}  // namespace
}  // namespace tickwire::test
