#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/index.hpp"

namespace porograph {

/// From this many bytes on, an array lies on huge pages, which spares a large grid most of its page
/// faults and address translations.
inline constexpr std::size_t large_array = 2 << 20;

void* allocate_array(std::size_t bytes, std::align_val_t alignment);
void free_array(void* memory, std::size_t bytes, std::align_val_t alignment) noexcept;

/// For arrays that grow with the grid. Unless `filled`, new elements get no value, so the threads
/// that write them are the first to touch them.
template <class Value, bool filled>
struct ArrayAllocator {
  using value_type = Value;
  template <class Other>
  struct rebind {
    using other = ArrayAllocator<Other, filled>;
  };

  ArrayAllocator() = default;
  template <class Other>
  ArrayAllocator(const ArrayAllocator<Other, filled>& /*other*/) {}
  bool operator==(const ArrayAllocator&) const = default;

  Value* allocate(std::size_t count) {
    return static_cast<Value*>(allocate_array(count * sizeof(Value), alignment));
  }
  void deallocate(Value* values, std::size_t count) noexcept {
    free_array(values, count * sizeof(Value), alignment);
  }
  void construct(Value* /*place*/) requires(!filled) {
    static_assert(std::is_trivially_copyable_v<Value>);
  }

  static constexpr std::align_val_t alignment{64};  // A cache line.
};

template <class Value>
using LargeVector = std::vector<Value, ArrayAllocator<Value, true>>;

/// The same for values that are all written before any is read: `resize` leaves them unset.
template <class Value>
using Field = std::vector<Value, ArrayAllocator<Value, false>>;

/// For fields whose values are done with. Large ones give up their memory, so that the next stage
/// of a step can use it; small ones keep theirs, which saves allocating it again.
template <class... Values>
void release(Field<Values>&... fields) {
  const auto drop = [](auto& field) {
    if (field.capacity() * sizeof field[0] >= large_array)
      std::decay_t<decltype(field)>().swap(field);
  };
  (drop(fields), ...);
}

/// Between stages of work on a large grid, gives freed memory back to the system, so that the next
/// stage's peak does not stand on top of it.
void release_freed_memory(Index cell_count);

}  // namespace porograph
