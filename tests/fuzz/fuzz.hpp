#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "proto/checkpoint.pb.h"
#include "proto/json/json.hpp"
#include "proto/wire/framing.hpp"
#include "room/room.hpp"

namespace tickwire::fuzz {

/// Each fuzzer defines these two. An exception that leaves `run` is a finding.
std::vector<std::string> seeds();
void run(std::string_view input);

void require(bool holds, std::string_view promise);

std::string source_file(const std::string& relative);
/// A file that holds the bytes until the next call.
std::string as_file(std::string_view bytes);
/// A scene with something of every kind.
const pb::Scene& workshop();
/// Steps a room, whose bodies must stay finite.
void play(Room& room, int ticks);

template <class Message>
Message from_json(std::string_view json) {
  Message message;
  read_json(json, message);
  return message;
}

/// The framed messages that parse.
template <class Message>
std::vector<Message> messages_in(std::string_view input) {
  std::vector<Message> messages;
  MessageReader reader(input.size());
  try {
    while (const auto bytes = reader.next(input)) {
      Message& message = messages.emplace_back();
      if (!message.ParseFromArray(bytes->data(), static_cast<int>(bytes->size()))) {
        messages.pop_back();
      }
    }
  } catch (const MessageTooLarge&) {  // What came before it will do.
  }
  return messages;
}

/// For LLVMFuzzerCustomMutator, where the input is framed messages of one type. It mostly changes
/// fields, since changed bytes seldom get past the parser.
std::size_t mutate(const google::protobuf::Message& type, std::uint8_t* data, std::size_t size,
                   std::size_t max_size, unsigned seed);

}  // namespace tickwire::fuzz
