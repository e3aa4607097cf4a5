#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace tickwire {

/// The tightest CPU limit on this process's control groups, of version 1 or 2, in cores.
/// `root` stands for "/".
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// The CPUs that the process may run on, or its quota rounded up if that is less.
std::size_t usable_cpus();

}  // namespace tickwire
