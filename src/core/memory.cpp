#include "core/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>

namespace porograph {
namespace {

constexpr std::size_t small_page = 4096;
constexpr std::size_t huge_page = 2 << 20;

std::size_t rounded_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

}  // namespace

void* allocate_array(std::size_t bytes, std::align_val_t alignment) {
  if (bytes < large_array) return operator new(bytes, alignment);
  // Only whole, aligned huge pages are given out, so map one more and trim both ends.
  const std::size_t size = rounded_up(bytes, small_page);
  void* mapped =
      mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t lead = rounded_up(address, huge_page) - address;
  char* start = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(start + size, huge_page - lead);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}

void free_array(void* memory, std::size_t bytes, std::align_val_t alignment) noexcept {
  if (bytes < large_array) return operator delete(memory, alignment);
  munmap(memory, bytes);
}

void release_freed_memory(Index cell_count) {
  constexpr Index large = 300'000;
  if (cell_count > large) malloc_trim(0);
}

}  // namespace porograph
