// The program's operator new and operator delete. Those of mimalloc abort where the standard's
// would throw, and cannot tell which room is greedy.
#include <LinearMath/btAlignedAllocator.h>
#include <mimalloc.h>

#include <algorithm>
#include <cstddef>
#include <new>

#include "ops/memory.hpp"

namespace {

using tickwire::MemoryWatch;

void* or_refuse(void* block) {
  if (block == nullptr) MemoryWatch::refuse();
  return block;
}

void* allocate_sample(std::size_t bytes, std::size_t alignment) {
  void* const block =
      or_refuse(mi_malloc_aligned(bytes, std::max(alignment, MemoryWatch::kSampleAlignment)));
  MemoryWatch::follow(block);
  return block;
}

void release(void* block) noexcept {
  if (block == nullptr) return;
  MemoryWatch::forget(block);
  mi_free(block);
}

// Bullet would call malloc, which no watch sees, and would not check its result.
[[maybe_unused]] const bool bullet_is_watched = [] {
  btAlignedAllocSetCustom([](std::size_t bytes) { return operator new(bytes); }, release);
  return true;
}();

}  // namespace

void* operator new(std::size_t bytes) {
  return MemoryWatch::wants_sample(bytes) ? allocate_sample(bytes, 1) : or_refuse(mi_malloc(bytes));
}

void* operator new(std::size_t bytes, std::align_val_t aligned) {
  const auto alignment = static_cast<std::size_t>(aligned);
  return MemoryWatch::wants_sample(bytes) ? allocate_sample(bytes, alignment)
                                          : or_refuse(mi_malloc_aligned(bytes, alignment));
}

void* operator new[](std::size_t bytes) { return operator new(bytes); }
void* operator new[](std::size_t bytes, std::align_val_t aligned) {
  return operator new(bytes, aligned);
}

void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete[](void* block, std::size_t) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { release(block); }
