#include "storage/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace tickwire::storage {
namespace {

template <class Number>
Number checked(Number result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

}  // namespace

File::File(const std::filesystem::path& path, int flags, mode_t mode)
    : descriptor_(checked(open(path.c_str(), flags | O_CLOEXEC, mode))) {}

File::~File() { close(descriptor_); }

bool File::try_lock() const {
  const int result = flock(descriptor_, LOCK_EX | LOCK_NB);
  return (result == 0 || errno != EWOULDBLOCK) && checked(result) == 0;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(::write(descriptor_, bytes.data(), bytes.size())));
  }
}

void File::sync() const { checked(fsync(descriptor_)); }

void block_signals_on_this_thread() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

}  // namespace tickwire::storage
