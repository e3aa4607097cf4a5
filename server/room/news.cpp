#include "room/news.hpp"

#include <utility>

#include <fmt/core.h>

#include "common/text/input_error.hpp"
#include "scene/limits.hpp"

namespace tickwire {

void News::post(pb::Event event, Audience audience, Transaction& transaction) {
  // What players send is bounded for each of them where it arrives. Counting it here would let
  // one of them silence the rules.
  if (event.has_message()) {
    const std::size_t bytes = event.ByteSizeLong();
    if (message_bytes + bytes > limits::kMessageBytesATick) {
      throw InputError(fmt::format("one tick's messages may add up to {} bytes at most",
                                   limits::kMessageBytesATick));
    }
    message_bytes += bytes;
    transaction.on_abort([this, bytes] { message_bytes -= bytes; });
  }
  std::vector<pb::Event>& list = audience == Audience::kPrivate ? private_events
                                 : event.has_message()          ? messages
                                                                : changes;
  transaction.on_commit(
      [&list, event = std::move(event)]() mutable { list.push_back(std::move(event)); });
}

}  // namespace tickwire
