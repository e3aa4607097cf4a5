// Debian's C++ library for WebAssembly is built without exceptions. These few functions give
// `throw` and `catch (...)`, for one exception at a time, with the instructions that the browser
// has.
#include "client/wasm/runtime.hpp"

#ifdef __wasm__

#include <cstdlib>

namespace {

void* thrown = nullptr;
void* (*destroy_thrown)(void*) = nullptr;

}  // namespace

const std::exception& tickwire::wasm::caught() { return *static_cast<std::exception*>(thrown); }

extern "C" {

void* __cxa_allocate_exception(std::size_t size) noexcept { return std::malloc(size); }
void __cxa_free_exception(void* object) noexcept { std::free(object); }
void* __cxa_begin_catch(void* object) noexcept { return object; }

void __cxa_throw(void* object, void* /*type*/, void* (*destroy)(void*)) {
  thrown = object;
  destroy_thrown = destroy;
  __builtin_wasm_throw(0, object);
}

void __cxa_end_catch() {
  if (destroy_thrown != nullptr) destroy_thrown(thrown);
  std::free(thrown);
}

// The library's own version prints, for which the module would have to import a file system.
void abort_message(const char* /*format*/, ...) { __builtin_trap(); }

}  // extern "C"

#endif
