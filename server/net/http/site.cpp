#include "net/http/site.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <map>
#include <optional>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>

#include "common/text/input_error.hpp"
#include "net/http/private_names.hpp"

namespace tickwire {
namespace {

namespace fs = std::filesystem;

std::string_view content_type_of(const fs::path& file) {
  static const std::map<std::string, std::string_view> types{
      {".avif", "image/avif"},
      {".css", "text/css; charset=utf-8"},
      {".gif", "image/gif"},
      {".glb", "model/gltf-binary"},
      {".gltf", "model/gltf+json"},
      {".htm", "text/html; charset=utf-8"},
      {".html", "text/html; charset=utf-8"},
      {".ico", "image/x-icon"},
      {".jpeg", "image/jpeg"},
      {".jpg", "image/jpeg"},
      {".js", "text/javascript; charset=utf-8"},
      {".json", "application/json"},
      {".map", "application/json"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".mp3", "audio/mpeg"},
      {".mp4", "video/mp4"},
      {".ogg", "audio/ogg"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"},
      {".txt", "text/plain; charset=utf-8"},
      {".wasm", "application/wasm"},
      {".wav", "audio/wav"},
      {".webm", "video/webm"},
      {".webp", "image/webp"},
      {".woff2", "font/woff2"}};
  const auto found = types.find(boost::to_lower_copy(file.extension().string()));
  return found == types.end() ? "application/octet-stream" : found->second;
}

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      const char* const end = std::from_chars(digits.begin(), digits.end(), byte, 16).ptr;
      if (end - digits.begin() != 2) return std::nullopt;
      i += 2;
    }
    if (byte == 0) return std::nullopt;
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

/// Where the path leads once links are followed, if that is a visible place in the folder.
std::optional<fs::path> resolve(const fs::path& folder, const fs::path& relative) {
  if (folder.empty()) return std::nullopt;
  std::error_code error;
  const fs::path root = fs::canonical(folder, error);  // Each time, as a build may replace it.
  if (error) return std::nullopt;
  fs::path target = fs::canonical(root / relative, error);
  if (error || has_dotted_part(target.lexically_relative(root))) return std::nullopt;
  return target;
}

std::optional<OpenFile> open_file(const fs::path& path, std::string_view content_type) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);  // Fails for pipes and devices.
  if (error) return std::nullopt;
  const auto changed = std::chrono::file_clock::to_sys(fs::last_write_time(path, error));
  OpenFile file{
      .stream = std::ifstream(path, std::ios::binary),
      .size = size,
      .content_type = content_type,
      .version = std::to_string(size) + ':' + std::to_string(changed.time_since_epoch().count()),
      .modified = std::chrono::system_clock::to_time_t(changed),
      .path = path};
  if (!file.stream) return std::nullopt;
  return file;
}

}  // namespace

// The address is relative, so that it holds behind a proxy's prefix and can name no other host.
HttpResponse redirect_to_folder(std::string_view url_path) {
  const std::string name(url_path.substr(url_path.rfind('/') + 1));
  return {.status = 302, .location = "./" + name + "/"};
}

bool has_dotted_part(const fs::path& path) {
  return std::ranges::any_of(path,
                             [](const fs::path& part) { return part.native().starts_with('.'); });
}

Site::Site(const fs::path& user_folder, fs::path viewer_folder)
    : user_folder_(user_folder), viewer_folder_(std::move(viewer_folder)) {
  std::error_code error;
  if (!user_folder.empty() && !fs::is_directory(user_folder, error)) {
    throw InputError("--web " + quote(user_folder.string()),
                     error ? error.message() : "must be a folder, such as the one with index.html");
  }
}

std::variant<OpenFile, HttpResponse> Site::open(std::string_view url_path) const {
  const std::optional<std::string> decoded = percent_decoded(url_path);
  if (!decoded || !url_path.starts_with('/')) return HttpResponse{400, "the path is malformed\n"};
  fs::path relative = fs::path(*decoded).relative_path();
  if (has_dotted_part(relative)) return HttpResponse{404, "not found\n"};
  if (!relative.has_filename()) relative /= "index.html";

  for (const fs::path& folder : {user_folder_, viewer_folder_}) {
    if (const auto target = resolve(folder, relative)) {
      if (is_private_file(*target)) break;
      if (auto file = open_file(*target, content_type_of(relative))) return std::move(*file);
    }
    if (resolve(folder, relative / "index.html")) return redirect_to_folder(url_path);
  }
  const bool is_viewers =
      relative == "index.html" || relative == "viewer.html" || *relative.begin() == "tickwire";
  if (is_viewers && !resolve(viewer_folder_, "index.html")) {
    return HttpResponse{503,
                        "this server was built without the viewer and the browser client: "
                        "run scripts/build, which needs Node\n"};
  }
  return HttpResponse{404, "not found\n"};
}

}  // namespace tickwire
