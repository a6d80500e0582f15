#include "numerics/solver/slices.hpp"

#include "core/simd.hpp"

namespace porograph {
namespace {

POROGRAPH_KERNEL void blend_kernel(float a, const float* x, float b, const float* y, float* sum,
                                   std::size_t begin, std::size_t end) {
#pragma omp simd
  for (std::size_t i = begin; i < end; ++i) sum[i] = a * x[i] + b * y[i];
}

}  // namespace

void blend(float a, const float* x, float b, const float* y, std::span<float> sum) {
  parallel_ranges(sum.size(), [&](std::size_t begin, std::size_t end) {
    blend_kernel(a, x, b, y, sum.data(), begin, end);
  });
}

}  // namespace porograph
