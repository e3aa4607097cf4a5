#include "common/websocket/websocket.hpp"

#include <random>

#include <gtest/gtest.h>

#include "tests/net/websocket_client.hpp"

namespace tickwire::test {
namespace {

std::string payload_in(WebSocket& end, std::string_view bytes) {
  std::string payload;
  while (const auto piece = end.next(bytes)) payload += *piece;
  EXPECT_TRUE(bytes.empty() || end.ended());
  return payload;
}

// They share a codec, so what one leaves half read must never reach another.
TEST(WebSocketFrames, OfSeveralPeersStayApartHoweverTheyAreCut) {
  struct Peer {
    WebSocket end{WebSocket::kServer};
    std::string wire, said, heard, pongs;
  };
  std::mt19937 random(1);
  const auto text = [&](std::size_t size) {
    std::string bytes(size, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
  };
  const std::array sizes{0, 1, 2, 20, 125, 126, 4087, 4088, 4096, 65'535, 65'536};
  std::array<Peer, 3> peers;
  for (Peer& peer : peers) {
    for (bool starts = true; peer.wire.size() < 500'000;) {
      const std::string payload = text(sizes[random() % (random() % 9 == 0 ? sizes.size() : 6)]);
      const bool last = random() % 2 == 0;
      peer.wire += websocket_frame(payload, starts ? Opcode::kBinary : Opcode::kContinuation, last);
      peer.said += payload;
      starts = last;
      if (random() % 4 != 0) continue;
      const std::string ping = text(random() % 126);
      peer.wire += websocket_frame(ping, Opcode::kPing);
      peer.pongs += std::string{'\x8A', static_cast<char>(ping.size())} + ping;
    }
  }
  while (std::ranges::any_of(peers, [](const Peer& peer) { return !peer.wire.empty(); })) {
    Peer& peer = peers[random() % peers.size()];
    const std::size_t count = random() % (random() % 100 == 0 ? 10'000 : 40);
    peer.heard += payload_in(peer.end, std::string_view(peer.wire).substr(0, count));
    peer.wire.erase(0, count);
  }
  for (Peer& peer : peers) {
    EXPECT_TRUE(peer.heard == peer.said);
    EXPECT_TRUE(peer.end.output() == peer.pongs);
  }
}

TEST(WebSocketFrames, CarryTheFrontOfThePartsEachWay) {
  const std::string large(70'000, 'x');
  const std::array<std::string_view, 4> parts{"", "Hel", "lo", large};
  WebSocket server(WebSocket::kServer);
  WebSocket client(WebSocket::kClient);
  std::string wire;
  server.frame(parts, 5, wire);
  EXPECT_EQ(wire, "\x82\x05Hello");  // RFC 6455, 5.7.
  for (const std::size_t limit : {1, 3, 125, 126, 65'536, 100'000}) {
    for (const auto& [from, to] : {std::pair(&client, &server), std::pair(&server, &client)}) {
      wire.clear();
      EXPECT_EQ(from->frame(parts, limit, wire), std::min(limit, large.size() + 5));
      EXPECT_TRUE(payload_in(*to, wire) == ("Hello" + large).substr(0, limit)) << limit;
    }
  }
}

TEST(WebSocketFrames, ThatBreakTheRulesEndItWithAProtocolError) {
  for (const std::string& bytes :
       {std::string("\x82\x01x"), websocket_frame("x", Opcode{3}), websocket_frame("x", Opcode{11}),
        websocket_frame("x", Opcode{0x42}), websocket_frame("x", Opcode::kContinuation),
        websocket_frame("", Opcode::kBinary, false) + websocket_frame("x"),
        websocket_frame("x", Opcode::kPing, false),
        websocket_frame(std::string(126, 'x'), Opcode::kPing)}) {
    WebSocket server(WebSocket::kServer);
    EXPECT_EQ(payload_in(server, bytes + websocket_frame("more")), "");
    EXPECT_TRUE(server.ended());
    EXPECT_EQ(server.output(), "\x88\x02\x03\xEA");
  }
}

TEST(WebSocketFrames, StopWithTheClose) {
  WebSocket server(WebSocket::kServer);
  server.close();
  payload_in(server, websocket_frame("", Opcode::kPing) + websocket_frame("", Opcode::kClose));
  EXPECT_TRUE(server.ended());
  EXPECT_EQ(server.output(), "\x88\x02\x03\xE8");
}

}  // namespace
}  // namespace tickwire::test
