#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <google/protobuf/stubs/strutil.h>
#include <nlohmann/json.hpp>

namespace tickwire::test {

/// Writes glTF by the specification, with no help from the library that reads it.
struct GltfFile {
  using Json = nlohmann::json;

  enum Component {
    kByte = 5120,
    kUnsignedByte,
    kShort,
    kUnsignedShort,
    kUnsignedInt = 5125,
    kFloat
  };
  enum Mode { kLines = 1, kTriangles = 4, kStrip, kFan };

  template <class Number>
  static std::string bytes_of(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
  }

  /// Each of these returns the index of what it added.
  int add(const std::string& list, const Json& item) {
    json[list].push_back(item);
    return static_cast<int>(json[list].size()) - 1;
  }

  int add_view(const std::string& bytes) {
    const Json view{{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}};
    buffer.append(bytes).append(-bytes.size() % 4, '\0');
    return add("bufferViews", view);
  }

  template <class Number>
  int add_accessor(const std::vector<Number>& numbers, Component component, int width = 1) {
    return add("accessors", {{"bufferView", add_view(bytes_of(numbers))},
                             {"componentType", component},
                             {"count", numbers.size() / width},
                             {"type", width == 1    ? "SCALAR"
                                      : width == 16 ? "MAT4"
                                                    : "VEC" + std::to_string(width)}});
  }

  int add_mesh(int positions, int indices = -1, Mode mode = kTriangles) {
    Json primitive{{"attributes", {{"POSITION", positions}}}, {"mode", mode}};
    if (indices >= 0) primitive["indices"] = indices;
    return add("meshes", {{"primitives", Json::array({primitive})}});
  }

  [[nodiscard]] std::string gltf(std::string uri = "") const {
    if (uri.empty()) {
      google::protobuf::Base64Escape(buffer, &uri);
      uri.insert(0, "data:application/octet-stream;base64,");
    }
    Json whole = json;
    whole["buffers"].push_back({{"byteLength", buffer.size()}, {"uri", uri}});
    return whole.dump(1);
  }

  [[nodiscard]] std::string glb() const {
    Json whole = json;
    whole["buffers"][0] = {{"byteLength", buffer.size()}};
    std::string text = whole.dump();
    text.append(-text.size() % 4, ' ');
    const auto word = [](std::size_t number) {
      return bytes_of(std::vector{static_cast<std::uint32_t>(number)});
    };
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(buffer.size()) + "BIN" + '\0' + buffer;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  Json json{{"asset", {{"version", "2.0"}}}};
  std::string buffer;
};

}  // namespace tickwire::test
