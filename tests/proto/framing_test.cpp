#include "proto/wire/framing.hpp"

#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "proto/wire.pb.h"

namespace tickwire {
namespace {

using namespace std::string_view_literals;

pb::Hello with_token(std::size_t size) {
  pb::Hello hello;
  hello.set_token(std::string(size, 'x'));
  return hello;
}

RC_GTEST_PROP(Framing, GivesTheSameMessagesHoweverTheStreamIsSplit, ()) {
  std::string stream;
  std::vector<std::string> sent;
  for (const int size : *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 400))) {
    append_framed(stream, with_token(size));
    sent.push_back(with_token(size).SerializeAsString());
  }

  const std::size_t longest_read = *rc::gen::element(2, 9, 500, 100'000);
  MessageReader reader(1000);
  std::vector<std::string> received;
  for (std::size_t at = 0; at < stream.size();) {
    const std::string read = stream.substr(at, *rc::gen::inRange<std::size_t>(1, longest_read));
    at += read.size();
    std::string_view bytes = read;
    while (const auto message = reader.next(bytes)) received.emplace_back(*message);
    RC_ASSERT(bytes.empty());
  }
  RC_ASSERT(received == sent);
}

TEST(Framing, PutsTheLengthFirstAsAVarint) {
  EXPECT_EQ(framed(pb::Hello()), "\0"sv);
  EXPECT_EQ(framed(with_token(1)), "\x03\x22\x01x");
  EXPECT_TRUE(framed(with_token(297)).starts_with("\xAC\x02\x22"));
}

TEST(Framing, TakesAMessageAtTheLimitAndRefusesALongerOneByItsLengthAlone) {
  const std::string at_limit = framed(with_token(98));
  std::string_view bytes = at_limit;
  MessageReader reader(100);
  EXPECT_EQ(reader.next(bytes).value_or("").size(), 100);

  bytes = "\x65";
  EXPECT_THROW(reader.next(bytes), MessageTooLarge);
}

TEST(Framing, RefusesALengthThatNeverEnds) {
  std::string_view bytes = "\x80\x80\x80\x80\x80\x80";
  EXPECT_THROW(MessageReader(kMaxServerMessage).next(bytes), MessageTooLarge);
}

}  // namespace
}  // namespace tickwire
