#include "ops/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <map>
#include <mutex>
#include <utility>

#include "ops/cgroups.hpp"

namespace tickwire {
namespace {

// The rest is for the other rooms and the clients, until the greedy room has been destroyed.
constexpr double kUsableShare = 0.9;
// If the rooms hold less than this share, none is to blame. The allocator may have kept the memory
// of one that has gone, and will use it again.
constexpr double kRoomsShare = 0.1;
// The allocator asks for addresses in large pieces, for each thread apart.
constexpr double kSpareAddresses = 256 << 20;

template <class Resource>
double limit_on(Resource resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return static_cast<double>(limit.rlim_cur);
}

bool is_short(double more, double in_rooms) {
  static const auto fixed_limit = static_cast<double>(memory_limit());
  const double limit = std::min(fixed_limit, limit_on(RLIMIT_RSS));
  const double addresses = limit_on(RLIMIT_AS);
  if (in_rooms < kRoomsShare * std::min(limit, addresses)) return false;
  double mapped = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  return resident * page + more > kUsableShare * limit ||
         mapped * page + more + kSpareAddresses > addresses;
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

struct MemoryWatch::Account {
  std::atomic<std::size_t> bytes = 0;
};

/// Nothing may be freed under its lock, since freeing takes that lock.
struct MemoryWatch::Samples {
  struct Sample {
    std::shared_ptr<Account> account;
    std::size_t bytes;  // It stands for so many.
  };

  static Samples& all() {
    static auto* const samples = new Samples;  // Blocks are freed until the very end.
    return *samples;
  }

  std::size_t largest_account() {
    const std::lock_guard lock(mutex);
    std::size_t largest = 0;
    for (const auto& entry : blocks)
      largest = std::max<std::size_t>(largest, entry.second.account->bytes);
    return largest;
  }

  std::mutex mutex;
  std::map<const void*, Sample> blocks;
  std::atomic<std::size_t> bytes = 0;
};

MemoryWatch::MemoryWatch() : account_(std::make_shared<Account>()) {
  Samples::all();  // It must not be made from within operator new.
}

void MemoryWatch::check() const {
  if (refused_) throw OutOfMemory();
}

bool MemoryWatch::allow() {
  const std::size_t held = account_->bytes + unsampled_;
  if (held <= peak_) return true;
  peak_ = held;
  current = nullptr;  // Looking allocates too.
  Samples& samples = Samples::all();
  const bool to_blame =
      is_short(static_cast<double>(unsampled_), static_cast<double>(samples.bytes + unsampled_)) &&
      2 * held >= samples.largest_account();
  current = this;
  if (to_blame) refuse();
  return true;
}

void MemoryWatch::follow(const void* block) {
  MemoryWatch& watch = *current;
  const std::size_t bytes = std::exchange(watch.unsampled_, 0);
  Samples& samples = Samples::all();
  const std::lock_guard lock(samples.mutex);
  samples.blocks.try_emplace(block, Samples::Sample{watch.account_, bytes});
  samples.bytes += bytes;
  watch.account_->bytes += bytes;
}

void MemoryWatch::forget_sample(const void* block) noexcept {
  Samples& samples = Samples::all();
  std::unique_lock lock(samples.mutex);
  const auto sample = samples.blocks.extract(block);
  lock.unlock();
  if (!sample) return;
  samples.bytes -= sample.mapped().bytes;
  sample.mapped().account->bytes -= sample.mapped().bytes;
}

// Unwinding may allocate, so the watch ends here.
void MemoryWatch::refuse() {
  if (MemoryWatch* const watch = std::exchange(current, nullptr)) watch->refused_ = true;
  throw OutOfMemory();
}

}  // namespace tickwire
