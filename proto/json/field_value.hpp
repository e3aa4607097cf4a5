#pragma once

#include <google/protobuf/message.h>

namespace tickwire {

/// The value of an enum field, which need not be one that the schema names.
struct EnumNumber {
  int number;
};

/// Calls `visit` with the field's value, or with that of its element `i` if it is repeated: a
/// number, a bool, an EnumNumber, a string or a message.
template <class Visitor>
void visit_value(const google::protobuf::Message& message,
                 const google::protobuf::FieldDescriptor* field, int i, const Visitor& visit) {
  using Field = google::protobuf::FieldDescriptor;
  using R = google::protobuf::Reflection;
  const R& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return field->is_repeated() ? (reflection.*repeated)(message, field, i)
                                : (reflection.*single)(message, field);
  };
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return visit(get(&R::GetInt32, &R::GetRepeatedInt32));
    case Field::CPPTYPE_INT64:
      return visit(get(&R::GetInt64, &R::GetRepeatedInt64));
    case Field::CPPTYPE_UINT32:
      return visit(get(&R::GetUInt32, &R::GetRepeatedUInt32));
    case Field::CPPTYPE_UINT64:
      return visit(get(&R::GetUInt64, &R::GetRepeatedUInt64));
    case Field::CPPTYPE_FLOAT:
      return visit(get(&R::GetFloat, &R::GetRepeatedFloat));
    case Field::CPPTYPE_DOUBLE:
      return visit(get(&R::GetDouble, &R::GetRepeatedDouble));
    case Field::CPPTYPE_BOOL:
      return visit(get(&R::GetBool, &R::GetRepeatedBool));
    case Field::CPPTYPE_ENUM:
      return visit(EnumNumber{get(&R::GetEnumValue, &R::GetRepeatedEnumValue)});
    case Field::CPPTYPE_STRING:
      return visit(get(&R::GetString, &R::GetRepeatedString));
    case Field::CPPTYPE_MESSAGE:
      return visit(field->is_repeated() ? reflection.GetRepeatedMessage(message, field, i)
                                        : reflection.GetMessage(message, field));
  }
}

}  // namespace tickwire
