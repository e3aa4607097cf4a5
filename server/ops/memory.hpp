#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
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
/// It estimates what its room holds by following one block for each mebibyte that the room
/// allocates. It refuses when little memory is left, and its room is large and still growing.
/// A copy watches the same room.
class MemoryWatch {
 public:
  /// While one lives, its thread works for the watch's room.
  class Scope {
   public:
    explicit Scope(MemoryWatch& watch) noexcept { current = &watch; }
    Scope(const Scope&) = delete;
    ~Scope() { current = nullptr; }
  };

  /// Followed blocks have this alignment, so freeing nearly any other costs no look-up.
  static constexpr std::size_t kSampleAlignment = 16 << 10;

  MemoryWatch();

  /// Throws OutOfMemory if an allocation has been refused, even if somebody caught that.
  void check() const;

  // The rest is for the program's operator new and operator delete.

  /// Says whether the block that is about to be allocated must be aligned and given to `follow`.
  /// Throws OutOfMemory to refuse it.
  static bool wants_sample(std::size_t bytes) {
    return current != nullptr && (current->unsampled_ += bytes) >= kSampleEvery && current->allow();
  }
  static void follow(const void* block);
  static void forget(const void* block) noexcept {
    if (reinterpret_cast<std::uintptr_t>(block) % kSampleAlignment == 0) forget_sample(block);
  }
  /// The allocator has no more.
  [[noreturn]] static void refuse();

 private:
  struct Account;
  struct Samples;

  static constexpr std::size_t kSampleEvery = 1 << 20;
  static constinit inline thread_local MemoryWatch* current = nullptr;

  bool allow();
  static void forget_sample(const void* block) noexcept;

  std::shared_ptr<Account> account_;
  std::size_t unsampled_ = 0;
  std::size_t peak_ = 0;
  bool refused_ = false;
};

}  // namespace tickwire
