#include "net/http/origins.hpp"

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
  if (origin.ends_with('/')) origin.pop_back();
  if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
      (origin.starts_with("https:") && origin.ends_with(":443"))) {
    origin.erase(origin.rfind(':'));
  }
  return origin;
}

}  // namespace

OriginPolicy::OriginPolicy(const std::vector<std::string>& allowed, bool loopback)
    : loopback_(loopback) {
  for (const std::string& text : allowed) {
    const std::string origin = normal_form(text);
    origins_.insert(origin);
    if (origin == "*" || origin == "null") continue;
    const std::string_view authority = authority_of(origin);
    if (authority.empty() || authority.find_first_of("/?#*@ ") != std::string_view::npos) {
      throw InputError("--allow-origin " + quote(text),
                       "must be a scheme and a host without a path, such as "
                       "https://game.example or http://10.0.0.5:8080, or * for every page");
    }
    host_names_.insert(name_of(authority));
  }
}

bool OriginPolicy::allows_host(std::string_view host) const {
  if (!loopback_ || host.empty()) return true;
  const std::string name = name_of(host);
  return is_local(name) || host_names_.contains(name);
}

bool OriginPolicy::allows_origin(std::string_view origin, std::string_view host) const {
  if (origin.empty() || origins_.contains("*")) return true;
  const std::string page = normal_form(origin);
  if (origins_.contains(page)) return true;
  const std::string_view authority = authority_of(page);
  return !authority.empty() && (authority == lower_case(host) || is_local(name_of(authority)));
}

}  // namespace tickwire
