#pragma once

#include <cstddef>
#include <string>

namespace tickwire {

/// Two digits for each of up to 256 bytes, which are fit for a secret.
std::string random_hex(std::size_t bytes);

}  // namespace tickwire
