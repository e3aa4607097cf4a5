#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <google/protobuf/message.h>

#include "common/text/input_error.hpp"

namespace tickwire {

/// As a `first_line`: the text is not what the user wrote, so errors name no line.
inline constexpr int kNoLines = 0;

/// Up to here a double holds every integer. Longer ones are refused in the game's own values.
inline constexpr std::uint64_t kLargestExactInteger = std::uint64_t{1} << 53;

/// Replaces `message` with what the text holds, by protobuf's JSON mapping. A byte order mark,
/// comments, trailing commas and a "$schema" at the top are skipped, and enum values may be in any
/// letter case. Throws an InputError that names the line and the field; `first_line` is for text
/// that was cut from a larger file.
void read_json(std::string_view text, google::protobuf::Message& message, int first_line = 1);

/// One line, with no line break: enums in lower case, and every number as a number, in its
/// shortest form.
std::string to_json(const google::protobuf::Message& message);

/// The parts of to_json, for lines that are put together by hand.
void append_json(std::string& out, const google::protobuf::Message& message);
void append_json(std::string& out, std::string_view text);
void append_json(std::string& out, float number);
void append_json(std::string& out, double number);

/// An enum value as users type it.
std::string json_name(const google::protobuf::EnumValueDescriptor& value);

}  // namespace tickwire
