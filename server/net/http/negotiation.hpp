#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>

#include <boost/beast/http/message.hpp>

// What a request's fields ask of a file, by RFC 9110.
namespace tickwire {

using RequestHeader = boost::beast::http::request_header<>;

/// A file as it would be sent, compressed or not.
struct Representation {
  std::uint64_t size = 0;
  std::string etag;
  std::optional<std::time_t> modified;
};

/// The status of the answer, and the bytes that go in its body.
struct Selection {
  unsigned status = 200;
  std::uint64_t first = 0;
  std::uint64_t size = 0;
};

/// Weighs the preconditions and the range. Several ranges get the whole, as the RFC allows.
Selection select_part(const RequestHeader& request, const Representation& file);
bool accepts_gzip(const RequestHeader& request);
/// Such as "Sun, 06 Nov 1994 08:49:37 GMT".
std::string http_date(std::time_t time);

}  // namespace tickwire
