// In the program, opm-common's arrays get huge pages too. The standard `operator delete` is `free`,
// but a sanitizer's is not.
#ifndef __SANITIZE_ADDRESS__

#include <cstdlib>
#include <new>

#include "core/huge_pages.hpp"

void* operator new(std::size_t size) {
  void* memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return porograph::on_huge_pages(memory, size);
}

#endif
