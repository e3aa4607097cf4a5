#include "scene/gltf/accessors.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "scene/fields.hpp"

namespace tickwire::gltf {
namespace {

/// What a run of elements is made of, and where it lies.
struct Layout {
  Json place;  // It has a bufferView and a byteOffset.
  std::size_t count;
  std::size_t component_type;
  std::size_t width = 1;
  bool normalized = false;
  Slice wanted{0, count};
};

/// Calls `visit` with a zero of the type that one of glTF's codes stands for.
template <class Visitor>
auto visit_component(std::size_t type, const Visitor& visit) {
  switch (type) {
    case 5120:
      return visit(std::int8_t{});
    case 5121:
      return visit(std::uint8_t{});
    case 5122:
      return visit(std::int16_t{});
    case 5123:
      return visit(std::uint16_t{});
    case 5125:
      return visit(std::uint32_t{});
    case 5126:
      return visit(float{});
    default:
      throw InputError(fmt::format("component type {} is not glTF's", type));
  }
}

template <class Component>
std::vector<double> read_as(Model& model, const Layout& layout) {
  const std::size_t view = layout.place["bufferView"].whole();
  const std::string_view bytes = model.view(view);
  const std::size_t offset = layout.place["byteOffset"].whole(0);
  const std::size_t size = layout.width * sizeof(Component);
  const std::size_t given_stride = model["bufferViews"].at(view)["byteStride"].whole(0);
  const std::size_t stride = given_stride == 0 ? size : given_stride;
  if (layout.count == 0) return {};
  if (stride < size) throw InputError("its elements are larger than their stride");
  if (offset + (layout.count - 1) * stride + size > bytes.size()) {
    throw InputError("reaches past the end of its buffer view");
  }
  const double scale = layout.normalized ? full_scale(layout.component_type) : 1;
  const std::size_t total = (layout.wanted.end - layout.wanted.first) * layout.width;
  model.pay_to_read(total);
  std::vector<double> numbers;
  numbers.reserve(total);
  for (std::size_t i = layout.wanted.first; i < layout.wanted.end; ++i) {
    for (std::size_t at = 0; at < size; at += sizeof(Component)) {
      Component component;
      std::memcpy(&component, &bytes[offset + i * stride + at], sizeof(Component));
      numbers.push_back(scale == 1 ? component : std::max(component / scale, -1.0));
    }
  }
  return numbers;
}

std::vector<double> read_numbers(Model& model, const Layout& layout) {
  if (!layout.place["bufferView"]) {
    const std::size_t total = (layout.wanted.end - layout.wanted.first) * layout.width;
    model.pay_to_unpack(total * sizeof(float));
    return std::vector<double>(total);
  }
  return visit_component(layout.component_type, [&]<class Component>(Component /*zero*/) {
    return read_as<Component>(model, layout);
  });
}

void apply_sparse(Model& model, const Json& sparse, Layout layout, std::vector<double>& numbers) {
  const std::size_t elements = std::exchange(layout.count, sparse["count"].whole());
  check_count("sparse", layout.count, 0, elements, "elements");
  layout.place = sparse["values"];
  const Slice wanted = std::exchange(layout.wanted, {0, layout.count});
  const std::vector<double> values = read_numbers(model, layout);
  const std::vector<double> places =
      read_numbers(model, {.place = sparse["indices"],
                           .count = layout.count,
                           .component_type = sparse["indices"]["componentType"].whole()});
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto place = to_index(places[i], elements);
    if (place < wanted.first || place >= wanted.end) continue;
    std::copy_n(&values[i * layout.width], layout.width,
                &numbers[(place - wanted.first) * layout.width]);
  }
}

}  // namespace

double full_scale(std::size_t component_type) {
  return visit_component(component_type, []<class Component>(Component /*zero*/) -> double {
    return std::is_integral_v<Component> ? std::numeric_limits<Component>::max() : 1;
  });
}

std::uint32_t to_index(double number, std::size_t count) {
  if (number >= 0 && number < static_cast<double>(count)) return static_cast<std::uint32_t>(number);
  throw InputError(fmt::format("index {} is out of range for {} elements", number, count));
}

std::vector<double> read_accessor(Model& model, const Json& reference, ElementType type,
                                  Slice slice) {
  const std::size_t index = reference.whole();
  const Json accessor = model["accessors"].at(index);
  const auto place = [&] { return list_item("accessors", index); };
  return within(place, [&] {
    if (accessor["type"].text() != type.name) throw InputError("has the wrong type");
    const std::size_t count = accessor["count"].whole();
    check_count("count", count, 0, 3 * limits::kTriangles, "elements");
    const Layout layout{.place = accessor,
                        .count = count,
                        .component_type = accessor["componentType"].whole(),
                        .width = type.width,
                        .normalized = accessor["normalized"].flag(),
                        .wanted = {std::min(slice.first, count), std::min(slice.end, count)}};
    std::vector<double> numbers = read_numbers(model, layout);
    if (const Json sparse = accessor["sparse"]) apply_sparse(model, sparse, layout, numbers);
    return numbers;
  });
}

}  // namespace tickwire::gltf
