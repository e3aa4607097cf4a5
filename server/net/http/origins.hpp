#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// Which web pages may use the server. Any page that a user has open can make the browser connect
/// to any address, also to loopback and to hosts behind a firewall.
class OriginPolicy {
 public:
  /// `allowed` holds origins such as "https://game.example", "https://*.itch.zone" and "file://",
  /// or "*". Throws InputError.
  OriginPolicy(const std::vector<std::string>& allowed, bool loopback);

  /// Both take a request's headers, which are empty if it has none: no browser sent that one.
  /// A foreign name for a loopback server is a page that has pointed its own name at 127.0.0.1.
  [[nodiscard]] bool allows_host(std::string_view host) const;
  [[nodiscard]] bool allows_origin(std::string_view origin, std::string_view host) const;

 private:
  std::vector<std::string> origins_;
  bool loopback_;
};

}  // namespace tickwire
