// The program's own calls of malloc and new, which the linker sends here.

#include <atomic>
#include <cstdlib>
#include <new>

#include "runtime/api/interface.h"

namespace warpscope::runtime {
namespace {

/// Null unless the heap is watched.
std::atomic<HostHeap*>& watched_heap() {
  static std::atomic<HostHeap*> heap = nullptr;
  return heap;
}

void* noted(void* block, size_t bytes) {
  if (HostHeap* const heap = watched_heap(); heap != nullptr && block != nullptr)
    heap->add(block, bytes);
  return block;
}

void* forgotten(void* block) {
  if (HostHeap* const heap = watched_heap()) heap->remove(block);
  return block;
}

}  // namespace

const HostHeap* watch_host_heap() {
  // It is never destroyed, because a program frees memory to its very end.
  return watched_heap() = new HostHeap;
}

extern "C" {

void* __wrap_malloc(size_t bytes) { return noted(std::malloc(bytes), bytes); }
void* __wrap_calloc(size_t count, size_t size) {
  return noted(std::calloc(count, size), count * size);
}
void* __wrap_realloc(void* old, size_t bytes) {
  return noted(std::realloc(forgotten(old), bytes), bytes);
}
void __wrap_free(void* block) { std::free(forgotten(block)); }
void* __wrap__Znwm(size_t bytes) { return noted(operator new(bytes), bytes); }
void* __wrap__Znam(size_t bytes) { return noted(operator new[](bytes), bytes); }
void __wrap__ZdlPv(void* block) { operator delete(forgotten(block)); }
void __wrap__ZdaPv(void* block) { operator delete[](forgotten(block)); }
void __wrap__ZdlPvm(void* block, size_t /*bytes*/) { operator delete(forgotten(block)); }
void __wrap__ZdaPvm(void* block, size_t /*bytes*/) { operator delete[](forgotten(block)); }
}

}  // namespace warpscope::runtime
