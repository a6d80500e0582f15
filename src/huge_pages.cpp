// Asks for huge pages under large arrays, which spares a large grid most of its page faults and
// address translations. It replaces `operator new`, so it is linked into our own programs and never
// into the library.

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

// The standard `operator delete` is `free`, but a sanitizer's is not.
#ifndef __SANITIZE_ADDRESS__
namespace {

void* advised(void* memory, std::size_t size) {
  constexpr std::size_t small_page = 4096;
  constexpr std::size_t large_array = 4 << 20;
  if (memory == nullptr) throw std::bad_alloc();
  if (size < large_array) return memory;
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % small_page;
  madvise(static_cast<char*>(memory) - lead, lead + size, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

void* operator new(std::size_t size) {
  return advised(std::malloc(size), size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return advised(std::aligned_alloc(static_cast<std::size_t>(alignment), size), size);
}
#endif
