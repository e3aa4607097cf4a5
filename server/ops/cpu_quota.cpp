#include "ops/cpu_quota.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

#include "ops/cgroups.hpp"

namespace tickwire {
namespace {

namespace fs = std::filesystem;

// No limit reads as "max" in version 2, and as -1 in version 1.
std::optional<double> quota_of(const fs::path& group) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> time;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (time <= 0 || period <= 0) return std::nullopt;
  return time / period;
}

struct Limit {
  std::optional<double> quota;
  fs::path group;
};

Limit tightest_limit(const fs::path& root) {
  Limit tightest;
  for (const fs::path& group : control_groups(root)) {
    const std::optional<double> quota = quota_of(group);
    if (quota && (!tightest.quota || quota < tightest.quota)) tightest = {quota, group};
  }
  return tightest;
}

}  // namespace

std::optional<double> cpu_quota(const fs::path& root) { return tightest_limit(root).quota; }

Throttling cpu_throttling(const fs::path& root) {
  const Limit limit = tightest_limit(root);
  Throttling throttling;
  if (!limit.quota) return throttling;
  std::ifstream statistics(limit.group / "cpu.stat");
  std::string name;
  for (std::uint64_t value = 0; statistics >> name >> value;) {
    if (name == "nr_throttled") throttling.periods = value;
    if (name == "throttled_usec")
      throttling.seconds = static_cast<double>(value) / 1e6;  // Version 2.
    if (name == "throttled_time")
      throttling.seconds = static_cast<double>(value) / 1e9;  // Version 1.
  }
  return throttling;
}

std::size_t usable_cpus() {
  cpu_set_t set;
  const double cpus = sched_getaffinity(0, sizeof set, &set) == 0
                          ? CPU_COUNT(&set)
                          : std::max(1U, std::thread::hardware_concurrency());
  return static_cast<std::size_t>(std::min(cpus, std::ceil(cpu_quota().value_or(cpus))));
}

}  // namespace tickwire
