#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "scene/gltf/json.hpp"

namespace tickwire::gltf {

/// A .glb or .gltf file. Buffers are read and unpacked when they are first needed, so those that
/// hold only pictures or animation cost nothing. Everything here throws InputError.
class Model {
 public:
  explicit Model(const std::filesystem::path& path);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  Json operator[](std::string_view key) const { return Json(document_)[key]; }
  /// Gives the bytes of the buffer view with this index.
  std::string_view view(std::size_t index);

  /// Whatever makes bytes that the files do not hold must ask first, so that a small file cannot
  /// fill the memory.
  void pay_to_unpack(std::size_t bytes);
  /// Likewise for time, since any number of meshes may read the same long accessor.
  void pay_to_read(std::size_t numbers);

 private:
  std::string_view slice_of_buffer(const Json& slice);
  std::string read_buffer(std::string_view uri);

  std::filesystem::path folder_;
  std::string file_;
  std::string_view binary_chunk_;
  Json::Document document_;
  std::map<std::size_t, std::string> buffers_;
  std::map<std::size_t, std::string> unpacked_views_;
  std::size_t file_bytes_ = 0;
  std::size_t unpacked_bytes_ = 0;
  std::size_t numbers_read_ = 0;
};

}  // namespace tickwire::gltf
