#pragma once

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <variant>

#include "net/http/http_handler.hpp"

namespace tickwire {

struct OpenFile {
  std::ifstream stream;
  std::uintmax_t size = 0;
  std::string_view content_type;
  std::string version;  // Changes when the file does.
  std::time_t modified = 0;
  std::string path;  // It leads through no link.
};

/// Sends a browser from "/a/b" to "/a/b/", where the page's relative addresses are right.
HttpResponse redirect_to_folder(std::string_view url_path);

/// Such as ".git", ".env" and "..". A site gives nothing by such a path.
bool has_dotted_part(const std::filesystem::path& path);

/// The files of the HTTP port: the user's folder, and behind it the viewer's.
class Site {
 public:
  /// Either may be empty. Throws InputError if the user's is not a folder.
  Site(const std::filesystem::path& user_folder, std::filesystem::path viewer_folder);

  /// The file at a URL's path, or else what to answer. It waits for the disk.
  /// It gives nothing that is hidden or outside the folders, by any spelling or link.
  [[nodiscard]] std::variant<OpenFile, HttpResponse> open(std::string_view url_path) const;

 private:
  std::filesystem::path user_folder_;
  std::filesystem::path viewer_folder_;
};

}  // namespace tickwire
