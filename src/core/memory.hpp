#pragma once

#include <malloc.h>

#include <memory>
#include <span>

#include "core/index.hpp"

namespace porograph {

/// Memory for one stage of a step, which the next stage can then use. It starts with no values, so
/// the threads that fill it are the first to touch it.
template <class Value>
class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(std::size_t size)
      : values_(std::allocator<Value>().allocate(size), Release{size}) {}

  std::span<Value> values() const {
    return {values_.get(), values_ ? values_.get_deleter().size : 0};
  }
  Value& operator[](std::size_t at) const { return values_[at]; }

 private:
  struct Release {
    std::size_t size;
    void operator()(Value* values) const { std::allocator<Value>().deallocate(values, size); }
  };
  std::unique_ptr<Value[], Release> values_{nullptr, Release{0}};
};

/// Between stages of work on a large grid, gives freed memory back to the system, so that the next
/// stage's peak does not stand on top of it.
inline void release_freed_memory(Index cell_count) {
  constexpr Index large = 300'000;
  if (cell_count > large) malloc_trim(0);
}

}  // namespace porograph
