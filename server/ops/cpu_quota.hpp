#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace tickwire {

/// The tightest CPU limit on this process's control groups, of version 1 or 2, in cores.
/// `root` stands for "/".
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

struct Throttling {
  std::uint64_t periods = 0;
  double seconds = 0;
};

/// How often and how long that limit has held its group up.
Throttling cpu_throttling(const std::filesystem::path& root = "/");

/// The CPUs that the process may run on, or its quota rounded up if that is less.
std::size_t usable_cpus();

}  // namespace tickwire
