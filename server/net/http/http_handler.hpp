#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::string location;  // Of a redirect.
};

/// Answers a GET or a HEAD, or leaves it to the files. The path comes without its query.
using HttpHandler = std::function<std::optional<HttpResponse>(std::string_view path)>;

struct WebOptions {
  std::filesystem::path user_folder;
  std::filesystem::path viewer_folder;
  std::vector<std::string> allowed_origins;
  std::optional<std::string> metrics_token;  // Without it, /metrics is public.
};

}  // namespace tickwire
