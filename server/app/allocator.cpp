// The program's operator new. That of mimalloc aborts where the standard's would throw, and with
// it one greedy room would end the server. Its operator delete frees these blocks.
#include <mimalloc.h>

#include <cstddef>
#include <new>

#include "ops/memory.hpp"

namespace {

void* or_refuse(void* block) {
  if (block == nullptr) tickwire::MemoryWatch::refuse();
  return block;
}

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads, cert-dcl54-cpp)
void* operator new(std::size_t bytes) {
  tickwire::MemoryWatch::count(bytes);
  return or_refuse(mi_malloc(bytes));
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  tickwire::MemoryWatch::count(bytes);
  return or_refuse(mi_malloc_aligned(bytes, static_cast<std::size_t>(alignment)));
}

void* operator new[](std::size_t bytes) { return operator new(bytes); }

void* operator new[](std::size_t bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}
// NOLINTEND(misc-new-delete-overloads, cert-dcl54-cpp)
