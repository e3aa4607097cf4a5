#include "net/os/spare_descriptors.hpp"

#include <sys/eventfd.h>
#include <sys/resource.h>

#include <algorithm>

#include "net/os/descriptor.hpp"

namespace tickwire {

bool has_descriptor_to_spare() {
  constexpr rlim_t kKeptForFiles = 32;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t first_kept = limit.rlim_cur - std::min(kKeptForFiles, limit.rlim_cur / 4);
  const Descriptor lowest_free(eventfd(0, EFD_CLOEXEC));
  return lowest_free.get() >= 0 && static_cast<rlim_t>(lowest_free.get()) < first_kept;
}

}  // namespace tickwire
