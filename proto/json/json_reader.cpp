#include <algorithm>
#include <optional>

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "common/text/text.hpp"
#include "proto/json/json.hpp"
#include "proto/json/message_builder.hpp"

namespace tickwire {
namespace {

using Kind = MessageBuilder::Kind;

// Python writes NaN and Infinity bare. They are read, so that validation can name their field.
constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag |
                            rapidjson::kParseValidateEncodingFlag | rapidjson::kParseCommentsFlag |
                            rapidjson::kParseTrailingCommasFlag;
constexpr int kDeepest = 64;  // Objects and lists. It bounds the parser's recursion.

struct Fault {
  std::size_t offset;
  std::vector<MessageBuilder::Step> place;
  std::string problem;
};

/// Passes the parser's events to a builder. After a fault it reads to the end of the body that
/// holds it, since the body's name may come later.
class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
 public:
  Handler(google::protobuf::Message& message, const rapidjson::MemoryStream& stream)
      : builder_(message),
        stream_(&stream),
        has_schema_(message.GetDescriptor()->well_known_type() ==
                    google::protobuf::Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {}

  bool Null() { return scalar(Kind::kNull, "null"); }
  bool Bool(bool value) { return scalar(Kind::kBool, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return scalar(Kind::kNumber, {text, size});
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return scalar(Kind::kString, {text, size});
  }
  bool StartObject() { return open(Kind::kObject); }
  bool StartArray() { return open(Kind::kList); }
  bool EndObject(unsigned /*size*/) { return close(); }
  bool EndArray(unsigned /*size*/) { return close(); }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    const std::string_view key(text, size);
    if (skipped_depth_ == 0) {
      const bool for_editors = has_schema_ && depth_ == 1 && key == "$schema";
      wanted_ = !for_editors && (!fault_ || key == "name") && attempt([&] { builder_.key(key); });
    }
    return true;
  }

  void note(std::size_t offset, std::string problem) {
    if (!fault_) fault_ = Fault{offset, builder_.place(), std::move(problem)};
  }
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }

 private:
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const InputError& error) {
      note(stream_->Tell(), error.what());
      builder_.skip();
      return false;
    }
  }

  bool scalar(Kind kind, std::string_view text) {
    if (wanted_) attempt([&] { builder_.scalar(kind, text); });
    wanted_ = !fault_ && skipped_depth_ == 0;
    return true;
  }

  bool open(Kind kind) {
    if (++depth_ > kDeepest) {
      if (!fault_) fault_ = {stream_->Tell(), {}, fmt::format("nested over {} deep", kDeepest)};
      return false;
    }
    if (fault_ || !wanted_ || !attempt([&] { builder_.open(kind); })) ++skipped_depth_;
    wanted_ = skipped_depth_ == 0;
    return true;
  }

  bool close() {
    --depth_;
    skipped_depth_ > 0 ? void(--skipped_depth_) : builder_.close();
    return true;
  }

  MessageBuilder builder_;
  const rapidjson::MemoryStream* stream_;
  bool has_schema_;  // In the game's own values "$schema" is a key like any other.
  std::optional<Fault> fault_;
  bool wanted_ = true;  // Whether the next scalar goes to the builder.
  int depth_ = 0;
  int skipped_depth_ = 0;
};

/// What people bring to JSON from other languages, if it stands at the offset.
std::optional<std::string_view> habit_at(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(offset);
  if (rest.starts_with('#')) return "a comment starts with //";
  if (rest.starts_with("“") || rest.starts_with("”")) return "text goes in straight double quotes";
  if (rest.starts_with('\'')) return "text goes in double quotes";
  return std::nullopt;
}

std::string syntax_problem(const rapidjson::ParseResult& parsed, std::string_view text) {
  const rapidjson::ParseErrorCode code = parsed.Code();
  if (code == rapidjson::kParseErrorStringInvalidEncoding) return "the text is not UTF-8";
  if (code == rapidjson::kParseErrorUnspecificSyntaxError) {
    return "not valid JSON: a comment is // to the end of the line, or between /* and */";
  }
  if (code == rapidjson::kParseErrorNumberTooBig) return "must be a finite number";
  if (const auto habit = habit_at(text, parsed.Offset())) {
    return fmt::format("not valid JSON: {}", *habit);
  }
  constexpr std::size_t kShown = 20;
  std::string_view rest = text.substr(parsed.Offset(), kShown);
  // The cut must not leave half a character.
  rest = {rest.begin(),
          std::ranges::find_if(rest, [](unsigned char byte) { return byte < ' ' || byte > '~'; })};
  return fmt::format("not valid JSON: {}{}", rapidjson::GetParseError_En(code),
                     rest.empty() ? "" : " It stops at " + quote(rest));
}

}  // namespace

void read_json(std::string_view text, google::protobuf::Message& message, int first_line) {
  text = without_byte_order_mark(text);
  message.Clear();
  rapidjson::MemoryStream stream(text.data(), text.size());
  Handler handler(message, stream);
  const rapidjson::ParseResult parsed = rapidjson::Reader().Parse<kFlags>(stream, handler);
  if (parsed.IsError()) handler.note(parsed.Offset(), syntax_problem(parsed, text));
  if (stream.Tell() < text.size()) handler.note(stream.Tell(), "not valid JSON: a zero byte");
  if (const std::optional<Fault>& fault = handler.fault()) {
    const auto line = first_line + std::ranges::count(text.substr(0, fault->offset), '\n');
    const std::string place = MessageBuilder::describe(fault->place);
    throw InputError(fmt::format("{}{}{}",
                                 first_line == kNoLines ? "" : fmt::format("line {}: ", line),
                                 place.empty() ? "" : place + ": ", fault->problem));
  }
}

}  // namespace tickwire
