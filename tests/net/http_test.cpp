#include <list>

#include <gmock/gmock.h>

#include "common/os/file_limit.hpp"
#include "common/text/input_error.hpp"
#include "tests/net/running_server.hpp"
#include "tests/net/websocket_client.hpp"

namespace tickwire::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Http, AnswersGetAndHeadOnOneConnectionAndRefusesTheRest) {
  const RunningServer running;
  const std::uint16_t port = running.server.http_port();
  EXPECT_THAT(http_get(port, "/path?query"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("/path")));
  EXPECT_THAT(http_exchange(port, "GET /one HTTP/1.1\r\n\r\nHEAD /second HTTP/1.0\r\n\r\n"),
              AllOf(HasSubstr("/oneHTTP/1.0 200"), HasSubstr("Content-Length: 7\r\n"),
                    EndsWith("\r\n\r\n")));
  EXPECT_THAT(http_exchange(port, "POST / HTTP/1.0\r\n\r\n"), StartsWith("HTTP/1.0 405"));
}

TEST(Http, AnswersANewcomerWhileStrangersHoldEveryConnection) {
  raise_file_limit();
  const RunningServer running;
  std::list<SocketClient> idle;
  for (int i = 0; i < 1024; ++i) {
    idle.emplace_back(running.server.http_port(), "GET / HTTP/1.1\r\n\r\n").read();
  }
  EXPECT_THAT(http_get(running.server.http_port(), "/"), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(idle.front().read(), "");
}

TEST(Http, AnswersAFloodOfRequestsNoFasterThanItsLimit) {
  const RunningServer running;
  std::string flood;
  for (int i = 0; i <= 400; ++i) flood += "GET / HTTP/1.1\r\n\r\n";
  const auto start = std::chrono::steady_clock::now();
  EXPECT_THAT(http_exchange(running.server.http_port(), flood + "GET /last HTTP/1.0\r\n\r\n"),
              EndsWith("/last"));
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(200));
}

TEST(Http, PacesMetricsThoughEachRequestHasAConnectionOfItsOwn) {
  const RunningServer running;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i <= 20; ++i) http_get(running.server.http_port(), "/metrics");
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(100));
}

TEST(Http, TakesAHundredFieldsAndNoMore) {
  const RunningServer running;
  std::string request = "GET / HTTP/1.0\r\n";
  for (int i = 0; i < 100; ++i) request += "a:\r\n";
  EXPECT_THAT(http_exchange(running.server.http_port(), request + "\r\n"), HasSubstr(" 200 "));
  EXPECT_THAT(http_exchange(running.server.http_port(), request + "a:\r\n\r\n"),
              HasSubstr(" 431 "));
}

TEST(Http, ReadsAndRefusesWhileTheGamesLoopIsBusy) {
  std::promise<void> entered;
  std::promise<void> released;
  const RunningServer running(3, 1, [&](Service& service) {
    service.http = [&](std::string_view) {
      entered.set_value();
      released.get_future().wait();
      return HttpResponse{};
    };
  });
  SocketClient waiting(running.server.http_port(), "GET / HTTP/1.0\r\n\r\n");
  entered.get_future().wait();
  EXPECT_NO_THROW(EXPECT_THAT(http_get(running.server.http_port(), "/ws"), HasSubstr(" 426 ")));
  released.set_value();
  EXPECT_THAT(waiting.read(), HasSubstr(" 200 "));
}

TEST(Http, KeepsMetricsForTheBearerOfTheirToken) {
  const RunningServer running(3, 1, [](Service& service) { service.web.metrics_token = "sesame"; });
  const auto get = [&](const std::string& target, const std::string& header) {
    return http_exchange(running.server.http_port(),
                         "GET " + target + " HTTP/1.0\r\n" + header + "\r\n");
  };
  for (const char* wrong : {"", "Authorization: Bearer \r\n", "Authorization: Bearer sesam\r\n",
                            "Authorization: Basic sesame\r\n"}) {
    EXPECT_THAT(get("/metrics?x", wrong), StartsWith("HTTP/1.0 401"));
  }
  EXPECT_THAT(get("/metrics", "authorization: BEARER sesame\r\n"), StartsWith("HTTP/1.0 200"));
  EXPECT_THAT(get("/healthz", ""), StartsWith("HTTP/1.0 200"));
}

TEST(Http, ReadsARequestAByteAtATimeAndSkipsItsBody) {
  const RunningServer running;
  SocketClient client(running.server.http_port());
  for (const char byte : std::string("GET /a HTTP/1.1\r\nContent-Length: 2\r\n\r\nxy")) {
    client.send({&byte, 1});
  }
  EXPECT_THAT(client.read(), EndsWith("/a"));
  client.send("GET /b HTTP/1.1\r\n\r\n");
  EXPECT_THAT(client.read(), EndsWith("/b"));
}

TEST(Http, SaysWhyItCannotReadARequest) {
  const RunningServer running;
  const auto answer = [&](const std::string& request) {
    return http_exchange(running.server.http_port(), request);
  };
  const std::string large(30'000, 'x');
  EXPECT_THAT(answer(hello() + "\r\n\r\n"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(answer("GET / HTTP/1.1\r\nCookie: " + large + "\r\n\r\n"),
              StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(answer("GET / HTTP/1.1\r\nContent-Length: 30000\r\n\r\n" + large),
              AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("Connection: close")));
  EXPECT_THAT(http_get(running.server.http_port(), "/"), StartsWith("HTTP/1.1 200"));
}

TEST(Http, KeepsAnIdleConnectionFarLongerThanHalfARequest) {
  EXPECT_GT(HttpTimeouts().idle, std::chrono::minutes(15));
  const RunningServer running(
      3, 1, [](Service& service) { service.web.timeouts.request = std::chrono::seconds(1); });
  SocketClient unused(running.server.http_port());
  SocketClient used(running.server.http_port(), "GET /a HTTP/1.1\r\n\r\n");
  used.read();
  EXPECT_EQ(SocketClient(running.server.http_port(), "GET /").read(), "");
  for (SocketClient* idle : {&unused, &used}) {
    idle->send("GET /b HTTP/1.1\r\n\r\n");
    EXPECT_THAT(idle->read(), EndsWith("/b"));
  }
}

TEST(Http, ClosesAnIdleConnectionInTheEnd) {
  const RunningServer running(3, 1, [](Service& service) {
    service.web.timeouts = {std::chrono::milliseconds(10), std::chrono::milliseconds(20)};
  });
  EXPECT_EQ(SocketClient(running.server.http_port()).read(), "");
}

TEST(Http, TellsAnOptionsProbeTheTruth) {
  const RunningServer running(3, 1, [](Service& service) {
    service.http = [](std::string_view) { return HttpResponse{503}; };
  });
  const std::uint16_t port = running.server.http_port();
  EXPECT_THAT(http_exchange(port, "OPTIONS /readyz HTTP/1.0\r\n\r\n"), HasSubstr(" 503 "));
  EXPECT_THAT(http_exchange(port, "OPTIONS /a HTTP/1.0\r\nOrigin: http://localhost\r\n\r\n"),
              AllOf(HasSubstr(" 200 "), HasSubstr("Access-Control-Allow-Headers: *")));
}

TEST(Http, FindsAPathHoweverAProxyPassesItOn) {
  const RunningServer running(3, 9, [](Service& service) { service.web.base_path = "my/game/"; });
  const std::uint16_t port = running.server.http_port();
  for (const char* target : {"/a", "//a", "/my/game/a?b", "http://localhost:1/my/game/a"}) {
    EXPECT_THAT(http_get(port, target), EndsWith("\r\n/a")) << target;
  }
  EXPECT_THAT(http_get(port, "/my/games"), EndsWith("\r\n/my/games"));
  EXPECT_THAT(http_get(port, "/my/game?room=b"), HasSubstr("Location: ./game/?room=b\r\n"));
  EXPECT_THAT(http_get(port, "http://other.example/a"), HasSubstr(" 403 "));
  for (const char* target : {"//ws", "/my/game/ws", "/levels/ws?a"}) {
    WebSocketClient page(port, websocket_request().replace(4, 3, target));
    page.send(websocket_frame(hello()));
    EXPECT_NO_THROW(page.read_until([&] { return page.tick.has_value(); })) << target;
  }
}

TEST(Http, RefusesABasePathThatIsNoPath) {
  for (const char* path : {"https://game.example/game", "/a b", "/a/../b", "/a?b"}) {
    RunningServer running(3, 1, [&](Service& service) { service.web.base_path = path; });
    EXPECT_THROW(running.result.get(), InputError) << path;
  }
}

TEST(Http, TellsAWebSocketOfAnotherVersionWhichItSpeaks) {
  const RunningServer running;
  std::string request = websocket_request();
  request.replace(request.find(": 13"), 4, ": 8");
  EXPECT_THAT(WebSocketClient(running.server.http_port(), request).response,
              AllOf(HasSubstr(" 426 "), HasSubstr("Sec-WebSocket-Version: 13\r\n")));
}

}  // namespace
}  // namespace tickwire::test
