#include "ops/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "ops/cgroups.hpp"

namespace tickwire {
namespace {

// The rest is for the other rooms and the clients, until the greedy room has been destroyed.
constexpr double kUsableShare = 0.9;

bool fits(double used, std::uint64_t limit) {
  return used <= kUsableShare * static_cast<double>(limit);
}

bool has_memory_for(std::size_t bytes) {
  static const std::uint64_t limit = memory_limit();
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  const auto more = static_cast<double>(bytes);
  return fits(resident_pages * page + more, limit) &&
         fits(mapped_pages * page + more, address_space.rlim_cur);
}

}  // namespace

std::uint64_t memory_limit(const std::filesystem::path& root) {
  auto limit = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const std::filesystem::path& group : control_groups(root)) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      std::uint64_t bytes = 0;
      if (std::ifstream(group / file) >> bytes) limit = std::min(limit, bytes);
    }
  }
  return limit;
}

MemoryWatch::MemoryWatch() noexcept { current = this; }

MemoryWatch::~MemoryWatch() { current = nullptr; }

void MemoryWatch::check() const {
  if (refused_) throw OutOfMemory();
}

void MemoryWatch::look(std::size_t bytes) {
  unchecked_ = 0;
  if (!has_memory_for(bytes)) refuse();
}

// Unwinding may allocate, so the watch ends here.
void MemoryWatch::refuse() {
  if (MemoryWatch* const watch = std::exchange(current, nullptr)) watch->refused_ = true;
  throw OutOfMemory();
}

}  // namespace tickwire
