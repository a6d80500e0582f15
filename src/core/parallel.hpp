#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "core/function_ref.hpp"
#include "core/index.hpp"
#include "core/simd.hpp"

// Work is always cut by its size, never by the thread count, so results do not depend on threads.
namespace porograph {

/// Runs `work` on at most `threads` threads; 0 keeps the present limit, at first every core.
void with_threads(int threads, FunctionRef<void()> work);

/// The number of threads that parallel work started here may use.
int thread_count();

/// Calls `task(0)` to `task(count - 1)`, in any order and perhaps at once.
void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> task);

/// Calls both, perhaps at once.
inline void at_once(FunctionRef<void()> first, FunctionRef<void()> second) {
  parallel_for(2, [&](std::size_t task) { task == 0 ? first() : second(); });
}

inline constexpr std::size_t range_length = 32768;

/// Calls `task(begin, end)` on ranges that cover 0 to `size`.
template <class Task>
void parallel_ranges(std::size_t size, const Task& task) {
  parallel_for((size + range_length - 1) / range_length, [&](std::size_t range) {
    task(range * range_length, std::min(size, (range + 1) * range_length));
  });
}

/// Calls `task(0)` to `task(size - 1)`, a range of them at a time.
template <class Task>
void parallel_each(Index size, const Task& task) {
  parallel_ranges(size, [&](std::size_t begin, std::size_t end) {
    for (auto at = static_cast<Index>(begin); at < static_cast<Index>(end); ++at) task(at);
  });
}

template <class Task>
POROGRAPH_KERNEL void vector_loop(const Task task, Index begin, Index end) {
#pragma GCC ivdep
  for (Index at = begin; at < end; ++at) task(at);
}

/// The same with vector instructions, for tasks that do not throw and share nothing that they
/// write.
template <class Task>
void vector_each(Index size, const Task& task) {
  parallel_ranges(size, [&](std::size_t begin, std::size_t end) {
    vector_loop(task, static_cast<Index>(begin), static_cast<Index>(end));
  });
}

/// The sum of `task(begin, end)` over those ranges, added in a fixed order.
template <class Task>
auto parallel_sum(std::size_t size, const Task& task) {
  using Sum = decltype(task(size, size));
  if (size <= range_length) return task(std::size_t{0}, size);
  std::vector<Sum> parts((size + range_length - 1) / range_length);
  parallel_ranges(size, [&](std::size_t begin, std::size_t end) {
    parts[begin / range_length] = task(begin, end);
  });
  return std::accumulate(parts.begin() + 1, parts.end(), parts.front());
}

}  // namespace porograph
