#pragma once

#include <string>
#include <string_view>

namespace tickwire {

/// Throws InputError if the mark is UTF-16's.
std::string_view without_byte_order_mark(std::string_view text);

/// Appends the text as a JSON string, with every control character escaped.
void append_quoted(std::string& out, std::string_view text);

}  // namespace tickwire
