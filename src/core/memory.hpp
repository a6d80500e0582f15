#pragma once

#include <malloc.h>

#include "core/index.hpp"

namespace porograph {

/// Between stages of work on a large grid, gives freed memory back to the system, so that the next
/// stage's peak does not stand on top of it.
inline void release_freed_memory(Index cell_count) {
  constexpr Index large = 300'000;
  if (cell_count > large) malloc_trim(0);
}

}  // namespace porograph
