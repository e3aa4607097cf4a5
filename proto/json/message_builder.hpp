#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <google/protobuf/message.h>

namespace tickwire {

/// Fills any message from a tree of objects, lists and scalars that is told in reading order.
/// A call that does not fit the schema throws InputError, and `place` then says where that was.
class MessageBuilder {
 public:
  enum class Kind : std::uint8_t { kNull, kBool, kNumber, kString, kObject, kList };

  /// One step from the root toward a value.
  struct Step {
    std::string text;                        // `.shape`, `[3]` or `["crate"]`.
    const google::protobuf::Message* owner;  // What holds the value.
  };

  explicit MessageBuilder(google::protobuf::Message& root) : root_(&root) {}

  void open(Kind object_or_list);
  void key(std::string_view name);
  /// Numbers come as text, so that each is rounded once, to its field's type.
  void scalar(Kind kind, std::string_view text);
  void close();
  /// Passes over a value that was refused.
  void skip();

  /// The field that the next value is for, or null at the root and for the value of a map.
  [[nodiscard]] const google::protobuf::FieldDescriptor* next_field() const;
  /// Whether the next value is all of a list or a map, and not an element.
  [[nodiscard]] bool wants_collection() const;

  [[nodiscard]] std::vector<Step> place() const;
  /// `bodies[1] "ball": shape.sphere.radius`, with the names that the messages have by now.
  static std::string describe(const std::vector<Step>& place);

 private:
  using Field = google::protobuf::FieldDescriptor;

  /// Where a value goes. It is added to a repeated field.
  struct Slot {
    google::protobuf::Message* message;
    const Field* field;
  };

  struct Frame {
    enum class Type : std::uint8_t { kMessage, kList, kMap };

    Type type;
    Slot slot;                   // A message has a field only between a key and its value.
    std::uint64_t seen = 0;      // Of a message: a bit for each field.
    int count = 0;               // Of a list.
    Slot entry{};                // Of a map, between a key and its value.
    std::set<std::string> keys;  // Of a map.
    const std::string* key = nullptr;
  };

  [[nodiscard]] Slot next_slot(Kind kind);
  void enter(google::protobuf::Message& message, Kind kind);

  google::protobuf::Message* root_;
  std::vector<Frame> frames_;
};

}  // namespace tickwire
