#pragma once

#include <exception>

namespace tickwire::wasm {

/// Returns what a `catch (...)` has caught, which must derive from std::exception alone. The module
/// cannot catch by type.
const std::exception& caught();

}  // namespace tickwire::wasm
