#include "net/http/negotiation.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <string_view>
#include <vector>

#include <fmt/chrono.h>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/range/iterator_range_core.hpp>

namespace tickwire {
namespace {

using Field = boost::beast::http::field;

/// A list may be spread over several lines of the same name.
std::string joined_field(const RequestHeader& request, Field name) {
  std::string list;
  for (const auto& line : boost::make_iterator_range(request.equal_range(name))) {
    list.append(list.empty() ? "" : ",").append(line.value());
  }
  return list;
}

std::vector<std::string> members_of(std::string_view list) {
  std::vector<std::string> members;
  boost::split(members, list, boost::is_any_of(", \t"));
  std::erase(members, "");
  return members;
}

bool lists_tag(const std::string& list, const std::string& etag, bool weak_will_do) {
  return std::ranges::any_of(members_of(list), [&](const std::string& tag) {
    return tag == "*" || tag == etag || (weak_will_do && tag == "W/" + etag);
  });
}

/// A recipient must know all three of HTTP's formats.
std::optional<std::time_t> parse_http_date(const std::string& text) {
  for (const char* format : {"%a, %d %b %Y %T GMT", "%a, %d-%b-%y %T GMT", "%a %b %d %T %Y"}) {
    std::tm time{};
    const char* end = strptime(text.c_str(), format, &time);
    if (end != nullptr && *end == '\0') return timegm(&time);
  }
  return std::nullopt;
}

/// One that is too large to hold counts as the largest.
std::optional<std::uint64_t> parse_position(std::string_view digits) {
  std::uint64_t number = std::numeric_limits<std::uint64_t>::max();
  const char* end = std::from_chars(digits.begin(), digits.end(), number).ptr;
  return digits.empty() || end != digits.end() ? std::nullopt : std::optional(number);
}

/// It is none for a field that is to be ignored.
std::optional<Selection> select_range(std::string_view field, std::uint64_t size) {
  constexpr std::string_view kUnit = "bytes=";
  if (!boost::istarts_with(field, kUnit)) return std::nullopt;
  const std::vector<std::string> ranges = members_of(field.substr(kUnit.size()));
  if (ranges.size() != 1 || ranges[0].find('-') == std::string::npos) return std::nullopt;
  const std::string_view range = ranges[0];
  auto first = parse_position(range.substr(0, range.find('-')));
  auto last = parse_position(range.substr(range.find('-') + 1));
  if (range.starts_with('-') && last && size > 0) {
    first = size - std::min(*last, size);
    last = size;
  } else if (first && range.find('-') + 1 == range.size()) {
    last = std::max(*first, size);
  }
  if (!first || !last || *last < *first) return std::nullopt;
  if (*first >= size) return Selection{416};
  return Selection{206, *first, std::min(*last, size - 1) - *first + 1};
}

}  // namespace

// The order is that of section 13.2.2.
Selection select_part(const RequestHeader& request, const Representation& file) {
  const auto date_in = [&](Field name) {
    return file.modified ? parse_http_date(joined_field(request, name)) : std::nullopt;
  };
  if (const std::string tags = joined_field(request, Field::if_match); !tags.empty()) {
    if (!lists_tag(tags, file.etag, false)) return {412};
  } else if (const auto date = date_in(Field::if_unmodified_since); date && file.modified > date) {
    return {412};
  }
  if (const std::string tags = joined_field(request, Field::if_none_match); !tags.empty()) {
    if (lists_tag(tags, file.etag, true)) return {304};
  } else if (const auto date = date_in(Field::if_modified_since); date && file.modified <= date) {
    return {304};
  }

  const Selection whole{200, 0, file.size};
  const std::string_view known = request[Field::if_range];
  const bool is_unchanged = known.empty() || known == file.etag ||
                            (file.modified && file.modified == date_in(Field::if_range));
  if (request.method() != boost::beast::http::verb::get || !is_unchanged) return whole;
  return select_range(request[Field::range], file.size).value_or(whole);
}

bool accepts_gzip(const RequestHeader& request) {
  const std::string codings = joined_field(request, Field::accept_encoding);
  bool accepts_any = false;
  for (const auto& [coding, parameters] : boost::beast::http::ext_list(codings)) {
    bool is_wanted = true;
    for (const auto& [name, value] : parameters) {
      if (boost::iequals(name, "q")) is_wanted = !boost::all(value, boost::is_any_of("0."));
    }
    if (boost::iequals(coding, "gzip")) return is_wanted;
    if (coding == "*") accepts_any = is_wanted;
  }
  return accepts_any;
}

std::string http_date(std::time_t time) {
  return fmt::format("{:%a, %d %b %Y %T} GMT", fmt::gmtime(time));
}

}  // namespace tickwire
