#pragma once

#include <cstddef>

namespace porograph {

/// Asks for huge pages under a large array, which spares a large grid most of its page faults and
/// address translations. Returns `memory`. The linker sends the library's own calls of
/// `operator new` through here (--wrap).
void* on_huge_pages(void* memory, std::size_t size);

}  // namespace porograph
