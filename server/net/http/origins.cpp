#include "net/http/origins.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/ip/address.hpp>

#include "common/text/input_error.hpp"

namespace tickwire {
namespace {

constexpr std::string_view kAfterScheme = "://";

std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

/// "a:80" of "http://a:80". Empty without a scheme.
std::string_view authority_of(std::string_view origin) {
  const std::size_t end = origin.find(kAfterScheme);
  return end == std::string_view::npos ? "" : origin.substr(end + kAfterScheme.size());
}

/// "a" of "a:80", and "::1" of "[::1]:80".
std::string name_of(std::string_view authority) {
  if (authority.starts_with('[')) return lower_case(authority.substr(1, authority.find(']') - 1));
  return lower_case(authority.substr(0, authority.find(':')));
}

bool is_local(const std::string& name) {
  boost::system::error_code error;
  const auto address = boost::asio::ip::make_address(name, error);
  return error ? name == "localhost" || name.ends_with(".localhost") : address.is_loopback();
}

/// As a browser writes it.
std::string normal_form(std::string_view text) {
  std::string origin = lower_case(text);
  if (origin.ends_with('/') && !origin.ends_with(kAfterScheme)) origin.pop_back();
  if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
      (origin.starts_with("https:") && origin.ends_with(":443"))) {
    origin.erase(origin.rfind(':'));
  }
  return origin;
}

/// A star stands for one or more labels of a host name, and so never for a scheme or a port.
bool matches_pattern(std::string_view text, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return text == pattern;
  if (text.size() < pattern.size()) return false;
  const std::string_view labels = text.substr(star, text.size() - pattern.size() + 1);
  return text.starts_with(pattern.substr(0, star)) && text.ends_with(pattern.substr(star + 1)) &&
         labels.find_first_of(":/?#@") == std::string_view::npos;
}

bool is_origin_pattern(std::string_view origin) {
  if (origin == "*" || origin == "null" || origin == "file://") return true;
  std::string_view host = authority_of(origin);
  if (host.starts_with("*.")) host.remove_prefix(2);
  return !host.empty() && host.find_first_of("/?#*@ ") == std::string_view::npos &&
         origin.find_first_of("*:") == origin.find(':') && !origin.starts_with(':');
}

}  // namespace

OriginPolicy::OriginPolicy(const std::vector<std::string>& allowed, bool loopback)
    : loopback_(loopback) {
  for (const std::string& text : allowed) {
    if (is_origin_pattern(origins_.emplace_back(normal_form(text)))) continue;
    throw InputError(
        "--allow-origin " + quote(text),
        "must be a scheme and a host without a path, such as https://game.example, "
        "https://*.itch.zone or http://10.0.0.5:8080; or file://, or * for every page");
  }
}

bool OriginPolicy::allows_host(std::string_view host) const {
  if (!loopback_ || host.empty()) return true;
  const std::string name = name_of(host);
  // A reverse proxy may pass on the name of an allowed origin.
  return is_local(name) || std::ranges::any_of(origins_, [&](const std::string& allowed) {
           return matches_pattern(name, name_of(authority_of(allowed)));
         });
}

bool OriginPolicy::allows_origin(std::string_view origin, std::string_view host) const {
  const std::string page = normal_form(origin);
  const auto names_it = [&](const std::string& allowed) {
    return allowed == "*" || matches_pattern(page, allowed);
  };
  if (origin.empty() || std::ranges::any_of(origins_, names_it)) return true;
  const std::string_view authority = authority_of(page);
  return !authority.empty() && (authority == lower_case(host) || is_local(name_of(authority)));
}

}  // namespace tickwire
