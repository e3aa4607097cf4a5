#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "common/text/input_error.hpp"

namespace tickwire::gltf {

/// Reads a .glb or .gltf file and its buffers. Throws InputError, also for what it cannot decode.
tinygltf::Model read_model(const std::filesystem::path& path);

/// Follows one of the file's indices, which tinygltf leaves unchecked.
template <class Item>
const Item& item_at(const std::vector<Item>& items, int index, std::string_view list) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    throw InputError(fmt::format("{}[{}] does not exist", list, index));
  }
  return items[index];
}

}  // namespace tickwire::gltf
