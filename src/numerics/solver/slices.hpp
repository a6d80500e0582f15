#pragma once

#include <algorithm>
#include <span>

#include "core/parallel.hpp"
#include "numerics/solver/sliced_matrix.hpp"

// Work on the slices of a SlicedMatrix, shared between threads.
namespace porograph {

inline constexpr Index slices_for_a_task = 256;

template <class Task>
void for_slices(Index begin, Index end, const Task& task) {
  if (end - begin < 2 * slices_for_a_task) return task(begin, end);
  parallel_for((end - begin + slices_for_a_task - 1) / slices_for_a_task, [&](std::size_t part) {
    const Index first = begin + static_cast<Index>(part) * slices_for_a_task;
    task(first, std::min(end, first + slices_for_a_task));
  });
}

inline void multiply(const SlicedMatrix& matrix, const float* x, const float* base, float* y,
                     Index begin, Index end) {
  for_slices(begin, end,
             [&](Index first, Index last) { matrix.multiply(x, base, y, first, last); });
}

/// sum = a x + b y, where `sum` may be either.
void blend(float a, const float* x, float b, const float* y, std::span<float> sum);

}  // namespace porograph
