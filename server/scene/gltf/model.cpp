#include "scene/gltf/model.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>

#include <fmt/core.h>
#include <google/protobuf/stubs/strutil.h>

#include "common/text/input_error.hpp"
#include "common/text/text.hpp"
#include "scene/files.hpp"
#include "scene/gltf/meshopt.hpp"
#include "scene/limits.hpp"

namespace tickwire::gltf {
namespace {

bool is_supported(std::string_view extension) {
  constexpr std::array<std::string_view, 14> kRead{
      "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",  "KHR_collision_shapes",
      "KHR_draco_mesh_compression", "KHR_implicit_shapes",      "KHR_mesh_quantization",
      "KHR_meshopt_compression",    "KHR_physics_rigid_bodies", "OMI_collider",
      "OMI_physics_body",           "OMI_physics_gravity",      "OMI_physics_joint",
      "OMI_physics_shape",          "GODOT_single_root"};
  // These change only how a level looks or sounds.
  constexpr std::array kHarmless{"_material",  "_texture",    "_light", "_technique",  "_xmp",
                                 "_animation", "_visibility", "_audio", "_environment"};
  return std::ranges::count(kRead, extension) > 0 ||
         std::ranges::any_of(kHarmless, [&](const char* part) {
           return extension.find(part) != std::string_view::npos;
         });
}

std::string_view take_bytes(std::string_view& rest, std::size_t size) {
  if (size > rest.size()) throw InputError("is not valid glTF", "it is cut short");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

std::uint32_t take_word(std::string_view& rest) {
  std::uint32_t word = 0;
  std::memcpy(&word, take_bytes(rest, sizeof word).data(), sizeof word);
  return word;
}

/// Returns the JSON of a .glb file, and sets its binary chunk if it has one.
std::string_view split_chunks(std::string_view file, std::string_view& binary) {
  constexpr std::size_t kHeaderBytes = 12;
  std::string_view header = file.substr(4);
  if (take_word(header) == 1) throw InputError("is glTF 1; export it as glTF 2");
  std::string_view rest = take_bytes(file, take_word(header));
  take_bytes(rest, kHeaderBytes);
  const auto take_chunk = [&] {
    const std::uint32_t size = take_word(rest);
    take_word(rest);  // The type follows from the order.
    return take_bytes(rest, size);
  };
  const std::string_view json = take_chunk();
  if (!rest.empty()) binary = take_chunk();
  return json;
}

/// A "%" that starts no escape stands for itself, as does a "+".
std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = uri.data() + at + 1;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[at];
    if (is_escape) at += 2;
  }
  return path;
}

}  // namespace

Model::Model(const std::filesystem::path& path)
    : folder_(path.parent_path()), file_(read_file(path)), file_bytes_(file_.size()) {
  if (file_.starts_with("version https://git-lfs")) {
    throw InputError("is a Git LFS pointer; fetch the file with git lfs pull");
  }
  document_ = Json::parse(file_.starts_with("glTF") ? split_chunks(file_, binary_chunk_)
                                                    : without_byte_order_mark(file_));
  const Json version = (*this)["asset"]["version"];
  if (!version) throw InputError("is not valid glTF", "it has no asset version");
  if (!version.is_text() || version.text().starts_with('1')) {
    throw InputError("is glTF 1; export it as glTF 2");
  }
  for (const Json& extension : (*this)["extensionsRequired"].items()) {
    if (is_supported(extension.text())) continue;
    throw InputError(
        fmt::format("needs the extension {}, which is not supported; export the level without it",
                    quote(extension.text())));
  }
}

std::string_view Model::view(std::size_t index) {
  const Json view = (*this)["bufferViews"].at(index);
  Json packing = view["extensions"]["EXT_meshopt_compression"];
  if (!packing) packing = view["extensions"]["KHR_meshopt_compression"];
  if (!packing) return slice_of_buffer(view);
  if (!unpacked_views_.contains(index)) {
    const std::string_view packed = slice_of_buffer(packing);
    pay_to_unpack(packing["count"].whole() * packing["byteStride"].whole());
    unpacked_views_[index] = unpack_meshopt(packing, packed);
  }
  return unpacked_views_[index];
}

std::string_view Model::slice_of_buffer(const Json& slice) {
  const std::size_t index = slice["buffer"].whole();
  const std::string_view uri = (*this)["buffers"].at(index)["uri"].text();
  if (!uri.empty() && !buffers_.contains(index)) {
    buffers_[index] =
        within([&] { return list_item("buffers", index, uri); }, [&] { return read_buffer(uri); });
  }
  std::string_view bytes = index == 0 ? binary_chunk_ : std::string_view();
  if (!uri.empty()) bytes = buffers_[index];
  const std::size_t offset = slice["byteOffset"].whole(0);
  const std::size_t length = slice["byteLength"].whole();
  if (offset + length > bytes.size()) {
    throw InputError("its buffer view reaches past the end of the buffer");
  }
  return bytes.substr(offset, length);
}

std::string Model::read_buffer(std::string_view uri) {
  std::string bytes;
  if (uri.starts_with("data:")) {
    const std::string_view base64 = uri.substr(uri.find(',') + 1);
    if (!google::protobuf::Base64Unescape({base64.data(), base64.size()}, &bytes)) {
      throw InputError("is not valid base64");
    }
    return bytes;
  }
  const std::filesystem::path path = folder_ / percent_decoded(uri);
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    throw InputError("there is no such file beside the level");
  }
  bytes = read_file(path);
  file_bytes_ += bytes.size();
  if (file_bytes_ > 2 * limits::kFileBytes) {
    throw InputError(
        fmt::format("brings the level's files to over {} MiB", 2 * limits::kFileBytes >> 20));
  }
  return bytes;
}

void Model::pay_to_unpack(std::size_t bytes) {
  const std::size_t limit = std::clamp(limits::kUnpackingRatio * file_bytes_,
                                       limits::kLeastUnpackedBytes, limits::kFileBytes);
  unpacked_bytes_ += bytes;
  if (unpacked_bytes_ <= limit) return;
  throw InputError(fmt::format("unpacks to over {} MiB, which is the limit for a level of {} bytes",
                               limit >> 20, file_bytes_));
}

void Model::pay_to_read(std::size_t numbers) {
  numbers_read_ += numbers;
  if (numbers_read_ <= limits::kLevelNumbers) return;
  throw InputError(fmt::format("the level's meshes read over {} numbers", limits::kLevelNumbers));
}

}  // namespace tickwire::gltf
