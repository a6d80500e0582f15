// Asks for huge pages under large arrays, which spares a large grid most of its page faults and
// address translations. The linker sends our own calls of `operator new` through here (--wrap).

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace {

void* advised(void* memory, std::size_t size) {
  constexpr std::size_t small_page = 4096;
  constexpr std::size_t large_array = 4 << 20;
  if (size < large_array) return memory;
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % small_page;
  madvise(static_cast<char*>(memory) - lead, lead + size, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

extern "C" {

void* __real__Znwm(std::size_t size);
void* __real__ZnwmSt11align_val_t(std::size_t size, std::align_val_t alignment);

void* __wrap__Znwm(std::size_t size) {
  return advised(__real__Znwm(size), size);
}
void* __wrap__ZnwmSt11align_val_t(std::size_t size, std::align_val_t alignment) {
  return advised(__real__ZnwmSt11align_val_t(size, alignment), size);
}
}
