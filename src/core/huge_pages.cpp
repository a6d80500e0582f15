#include "core/huge_pages.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

void* porograph::on_huge_pages(void* memory, std::size_t size) {
  constexpr std::size_t small_page = 4096;
  constexpr std::size_t large_array = 4 << 20;
  if (size < large_array) return memory;
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % small_page;
  madvise(static_cast<char*>(memory) - lead, lead + size, MADV_HUGEPAGE);
  return memory;
}

extern "C" {

void* __real__Znwm(std::size_t size);
void* __real__ZnwmSt11align_val_t(std::size_t size, std::align_val_t alignment);

void* __wrap__Znwm(std::size_t size) {
  return porograph::on_huge_pages(__real__Znwm(size), size);
}
void* __wrap__ZnwmSt11align_val_t(std::size_t size, std::align_val_t alignment) {
  return porograph::on_huge_pages(__real__ZnwmSt11align_val_t(size, alignment), size);
}
}
