#include "scene/gltf/accessors.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "scene/fields.hpp"

namespace tickwire::gltf {
namespace {

/// Where a run of elements lies in a buffer view, and what they are made of.
struct Layout {
  int view;
  std::size_t offset;
  std::size_t count;
  int component_type;
  std::size_t width = 1;  // Components an element.
  bool normalized = false;
  Slice wanted{0, count};
};

std::span<const unsigned char> bytes_of(const tinygltf::Model& model,
                                        const tinygltf::BufferView& view) {
  const auto& data = item_at(model.buffers, view.buffer, "buffers").data;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
    throw InputError("its buffer view reaches past the end of the buffer");
  }
  return std::span(data).subspan(view.byteOffset, view.byteLength);
}

template <class Component>
std::vector<double> read_as(const tinygltf::Model& model, const Layout& layout) {
  const tinygltf::BufferView& view = item_at(model.bufferViews, layout.view, "bufferViews");
  const std::span bytes = bytes_of(model, view);
  const std::size_t size = layout.width * sizeof(Component);
  const std::size_t stride = view.byteStride == 0 ? size : view.byteStride;
  if (layout.count == 0) return {};
  if (stride < size) throw InputError("its elements are larger than their stride");
  if (layout.offset > bytes.size() ||
      (layout.count - 1) * stride + size > bytes.size() - layout.offset) {
    throw InputError("reaches past the end of its buffer view");
  }
  const bool normalized = layout.normalized && std::is_integral_v<Component>;
  constexpr double kFullScale = std::numeric_limits<Component>::max();
  std::vector<double> numbers;
  numbers.reserve((layout.wanted.end - layout.wanted.first) * layout.width);
  for (std::size_t i = layout.wanted.first; i < layout.wanted.end; ++i) {
    for (std::size_t at = 0; at < size; at += sizeof(Component)) {
      Component component;
      std::memcpy(&component, &bytes[layout.offset + i * stride + at], sizeof(Component));
      numbers.push_back(normalized ? std::max(component / kFullScale, -1.0) : component);
    }
  }
  return numbers;
}

std::vector<double> read_numbers(const tinygltf::Model& model, const Layout& layout) {
  switch (layout.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_as<std::int8_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_as<std::uint8_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_as<std::int16_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_as<std::uint16_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read_as<std::uint32_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_as<float>(model, layout);
    default:
      throw InputError(fmt::format("component type {} is not glTF's", layout.component_type));
  }
}

void apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, Layout layout,
                  std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  check_count("sparse", sparse.count, 0, accessor.count, "elements");
  layout.view = sparse.values.bufferView;
  layout.offset = sparse.values.byteOffset;
  layout.count = sparse.count;
  const Slice wanted = std::exchange(layout.wanted, {0, layout.count});
  const std::vector<double> values = read_numbers(model, layout);
  const std::vector<double> places =
      read_numbers(model, {.view = sparse.indices.bufferView,
                           .offset = static_cast<std::size_t>(sparse.indices.byteOffset),
                           .count = layout.count,
                           .component_type = sparse.indices.componentType});
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto place = to_index(places[i], accessor.count);
    if (place < wanted.first || place >= wanted.end) continue;
    std::copy_n(&values[i * layout.width], layout.width,
                &numbers[(place - wanted.first) * layout.width]);
  }
}

}  // namespace

std::uint32_t to_index(double number, std::size_t count) {
  if (number >= 0 && number < static_cast<double>(count)) return static_cast<std::uint32_t>(number);
  throw InputError(fmt::format("index {} is out of range for {} elements", number, count));
}

std::vector<double> read_accessor(const tinygltf::Model& model, int index, int type, Slice slice) {
  const tinygltf::Accessor& accessor = item_at(model.accessors, index, "accessors");
  const auto place = [&] { return list_item("accessors", index); };
  return within(place, [&] {
    if (accessor.type != type) throw InputError("has the wrong type");
    check_count("count", accessor.count, 0, 3 * limits::kTriangles, "elements");
    slice = {std::min(slice.first, accessor.count), std::min(slice.end, accessor.count)};
    const Layout layout{.view = accessor.bufferView,
                        .offset = accessor.byteOffset,
                        .count = accessor.count,
                        .component_type = accessor.componentType,
                        .width = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(type)),
                        .normalized = accessor.normalized,
                        .wanted = slice};
    std::vector<double> numbers =
        layout.view < 0 ? std::vector<double>((slice.end - slice.first) * layout.width)
                        : read_numbers(model, layout);
    if (accessor.sparse.isSparse) apply_sparse(model, accessor, layout, numbers);
    return numbers;
  });
}

}  // namespace tickwire::gltf
