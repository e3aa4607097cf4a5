#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <new>

namespace tickwire {

struct OutOfMemory : std::bad_alloc {
  [[nodiscard]] const char* what() const noexcept override { return "out of memory"; }
};

/// The bytes that this process may hold: the machine's, or its control groups' tightest limit.
/// `root` stands for "/".
std::uint64_t memory_limit(const std::filesystem::path& root = "/");

/// Blames a shortage of memory on the room that causes it. Left alone, the kernel would kill the
/// whole process, or refuse whichever thread asked next.
///
/// While one lives, each few megabytes that its thread allocates are checked against the process's
/// limits, and refused if they would leave too little for everybody else.
class MemoryWatch {
 public:
  MemoryWatch() noexcept;
  MemoryWatch(const MemoryWatch&) = delete;
  ~MemoryWatch();

  /// Throws OutOfMemory if an allocation has been refused, even if somebody caught that.
  void check() const;

  /// The program's operator new calls these two: the first before it allocates, which may throw,
  /// and the second if it could not.
  static void count(std::size_t bytes) {
    if (current != nullptr && (current->unchecked_ += bytes) >= kCheckEvery) current->look(bytes);
  }
  [[noreturn]] static void refuse();

 private:
  // An ordinary tick allocates less, and so is never the one that fails.
  static constexpr std::size_t kCheckEvery = 4 << 20;
  static constinit inline thread_local MemoryWatch* current = nullptr;

  void look(std::size_t bytes);

  std::size_t unchecked_ = 0;
  bool refused_ = false;
};

}  // namespace tickwire
