#pragma once

#include <google/protobuf/struct.pb.h>

#include "proto/json/json.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {

class Json {
 public:
  explicit Json(const std::string& text) { read_json(text, *value_.mutable_struct_value()); }
  explicit Json(google::protobuf::Value value) : value_(std::move(value)) {}

  Json operator[](const std::string& key) const {
    return Json(value_.struct_value().fields().at(key));
  }
  Json operator[](int index) const { return Json(value_.list_value().values().at(index)); }
  [[nodiscard]] double number() const { return value_.number_value(); }
  [[nodiscard]] std::string text() const { return value_.string_value(); }
  [[nodiscard]] int size() const { return value_.list_value().values_size(); }

 private:
  google::protobuf::Value value_;
};

inline Arguments tickwire(Arguments words) {
  words.insert(words.begin(), program("tickwire"));
  return words;
}

}  // namespace tickwire::test
