// Plays the example of docs/protocol.md against the server's own code.

#include <sstream>

#include <gtest/gtest.h>

#include "proto/json/json.hpp"
#include "tests/stream/virtual_server.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

template <class Message>
Message from_json(const std::string& text) {
  Message message;
  read_json(text, message);
  return message;
}

std::string from_hex(const std::string& text) {
  std::istringstream digits(text);
  std::string bytes;
  for (int byte = 0; digits >> std::hex >> byte;) bytes += static_cast<char>(byte);
  return bytes;
}

/// The bytes that the page gives for one side, each message checked against the JSON above it.
template <class Message>
std::vector<std::string> example(const std::string& side) {
  const auto page = lines(read_text(source_path("docs/protocol.md")));
  std::vector<std::string> messages;
  for (auto line = page.begin(); line != page.end(); ++line) {
    if (!line->starts_with(side + "  {")) continue;
    const std::string json = line->substr(side.size());
    std::string bytes;
    while (line[1].starts_with("  ")) bytes += from_hex(*++line);
    EXPECT_EQ(bytes, framed(from_json<Message>(json))) << json;
    messages.push_back(bytes);
  }
  return messages;
}

TEST(ProtocolPage, ShowsTheBytesThatTheServerSends) {
  const auto ball = std::make_shared<pb::Body>(
      from_json<pb::Body>(R"({"id": 1, "name": "ball", "shape": {"sphere": {"radius": 0.5}}})"));
  const BodyState state{.id = BodyId{1}, .position = {0, 2, 0}, .asleep = true};
  Stream stream({.tick = 100, .defined = {ball}, .states = {state}}, 60);
  StreamHost host(stream, 42, "secret");
  VirtualClient client(host, {});
  client.reads = false;

  const auto said = example<pb::ClientMessage>("client");
  ASSERT_EQ(said.size(), 2);
  client.send(said[0]);
  stream.publish({.tick = 101});
  client.exchange();
  client.send(said[1]);
  ASSERT_EQ(host.requests.size(), 1);
  stream.publish({.tick = 102, .removed = {BodyId{1}}});
  client.connection.reply(from_json<pb::Reply>(R"({"id": 7, "result": {"tick": 102}})"));
  client.exchange();

  std::string shown;
  for (const std::string& bytes : example<pb::ServerMessage>("server")) shown += bytes;
  EXPECT_EQ(client.in_flight, shown);
}

}  // namespace
}  // namespace tickwire::test
