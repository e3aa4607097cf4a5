#include "scene/gltf/meshopt.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "common/text/input_error.hpp"

namespace tickwire::gltf {

std::string unpack_meshopt(const Json& packing, std::string_view packed) {
  const std::size_t count = packing["count"].whole();
  const std::size_t stride = packing["byteStride"].whole();
  const std::string_view mode = packing["mode"].text();
  const std::string_view filter = packing["filter"].text();
  // The library only asserts what it needs of its arguments.
  const auto require = [&](bool holds) {
    if (holds) return;
    throw InputError(
        fmt::format("meshopt has no mode {} with filter {} for {} elements of {} bytes",
                    quote(mode), quote(filter), count, stride));
  };
  constexpr std::size_t kWidestVertex = 256;
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "ATTRIBUTES") {
    require(stride > 0 && stride % 4 == 0 && stride <= kWidestVertex);
  } else {
    require((mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) &&
            (stride == 2 || stride == 4));
    decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  }
  std::string bytes(count * stride, '\0');
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
             packed.size()) != 0) {
    throw InputError("its meshopt data is damaged, or newer than EXT_meshopt_compression");
  }
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else {
    require(filter.empty() || filter == "NONE");
  }
  return bytes;
}

}  // namespace tickwire::gltf
