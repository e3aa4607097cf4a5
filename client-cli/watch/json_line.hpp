#pragma once

#include <string>

#include "tickwire/replica.hpp"

namespace tickwire::cli {

/// One frame of `watch --json`, with its newline.
std::string json_line(const client::Replica& world, client::Seconds time);

}  // namespace tickwire::cli
