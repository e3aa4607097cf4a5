#include "scene/gltf/model.hpp"

#include <algorithm>
#include <array>

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "scene/files.hpp"

namespace tickwire::gltf {
namespace {

/// Extensions that change only how a level looks, and the one for integer positions.
bool is_supported(std::string_view extension) {
  constexpr std::array kHarmless{"_material", "_texture", "_light", "_technique", "_xmp"};
  return extension == "KHR_mesh_quantization" ||
         std::ranges::any_of(kHarmless, [&](const char* part) {
           return extension.find(part) != std::string_view::npos;
         });
}

void refuse_unsupported(const tinygltf::Model& model) {
  for (const std::string& extension : model.extensionsRequired) {
    if (is_supported(extension)) continue;
    const bool draco = extension == "KHR_draco_mesh_compression";
    throw InputError(
        fmt::format("needs the extension {}{}, which is not supported; export the "
                    "level without it",
                    quote(extension), draco ? " (Draco)" : ""));
  }
}

/// tinygltf recurses into extras with no limit.
void refuse_deep_nesting(std::string_view json) {
  static constexpr int kDeepest = 128;
  struct Gauge : rapidjson::BaseReaderHandler<> {
    bool StartObject() { return ++depth <= kDeepest; }
    bool StartArray() { return StartObject(); }
    bool EndObject(unsigned /*size*/) { return --depth >= 0; }
    bool EndArray(unsigned size) { return EndObject(size); }
    int depth = 0;
  } gauge;
  json.remove_prefix(std::min(json.find('{'), json.size()));
  rapidjson::MemoryStream stream(json.data(), json.size());
  rapidjson::Reader().Parse(stream, gauge);
  if (gauge.depth > kDeepest) throw InputError(fmt::format("is nested over {} deep", kDeepest));
}

/// tinygltf would also look in the working directory, and so could find another level's buffer.
tinygltf::FsCallbacks files_beside_the_level() {
  return {.FileExists =
              [](const std::string& path, void* /*user*/) {
                std::error_code error;
                return path.starts_with('/') && std::filesystem::is_regular_file(path, error);
              },
          .ExpandFilePath = [](const std::string& path, void* /*user*/) { return path; },
          .ReadWholeFile = tinygltf::ReadWholeFile,
          .WriteWholeFile = tinygltf::WriteWholeFile};
}

bool skip_image(tinygltf::Image* /*image*/, int /*index*/, std::string* /*error*/,
                std::string* /*warning*/, int /*width*/, int /*height*/,
                const unsigned char* /*bytes*/, int /*size*/, void* /*user*/) {
  return true;
}

/// tinygltf trusts the length of the binary chunk by eight bytes too many.
constexpr std::size_t kOverreach = 8;
constexpr std::size_t kBinaryHeader = 20;  // What comes before the JSON in a .glb file.

}  // namespace

tinygltf::Model read_model(const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  const auto size = static_cast<unsigned>(bytes.size());
  const bool binary = bytes.starts_with("glTF") && size > kBinaryHeader;
  refuse_deep_nesting(std::string_view(bytes).substr(binary ? kBinaryHeader : 0));
  bytes.append(kOverreach, '\0');

  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(files_beside_the_level());
  loader.SetImageLoader(skip_image, nullptr);
  loader.SetStoreOriginalJSONForExtrasAndExtensions(true);
  const std::string folder = std::filesystem::absolute(path).parent_path();
  tinygltf::Model model;
  std::string error;
  std::string warning;
  bool loaded = false;
  try {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    loaded = binary
                 ? loader.LoadBinaryFromMemory(&model, &error, &warning, data, size, folder)
                 : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, folder);
  } catch (const std::logic_error& thrown) {
    error = thrown.what();
  }
  if (bytes.starts_with("glTF\1") || model.asset.version.starts_with('1')) {
    throw InputError("is glTF 1; export it as glTF 2");
  }
  refuse_unsupported(model);  // First, as it is the likely cause of any other error.
  if (!loaded) throw InputError("is not valid glTF", quote(error.substr(0, error.find('\n'))));
  return model;
}

}  // namespace tickwire::gltf
