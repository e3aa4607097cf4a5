#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tickwire {

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
};

/// Answers a GET or a HEAD. The path comes without its query.
using HttpHandler = std::function<HttpResponse(std::string_view path)>;

}  // namespace tickwire
