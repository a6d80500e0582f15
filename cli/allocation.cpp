// The program asks for huge pages under its large arrays. That spares a large grid most of its page
// faults and address translations.

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

void* advised(void* memory, std::size_t size) {
  constexpr std::size_t huge_page = 2 << 20;
  if (memory == nullptr) throw std::bad_alloc();
  if (size < 2 * huge_page) return memory;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % huge_page;
  madvise(static_cast<char*>(memory) + skipped, (size - skipped) / huge_page * huge_page,
          MADV_HUGEPAGE);
  return memory;
}

}  // namespace

void* operator new(std::size_t size) {
  return advised(std::malloc(size), size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return advised(std::aligned_alloc(static_cast<std::size_t>(alignment), size), size);
}
