#include "core/vectors.hpp"

#include "core/parallel.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

POROGRAPH_KERNEL double dot_kernel(const double* a, const double* b, std::size_t size) {
  double sum = 0.0;
#pragma omp simd reduction(+ : sum) simdlen(16)
  for (std::size_t i = 0; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

POROGRAPH_KERNEL void combine_kernel(double a, const double* x, double b, double* y,
                                     std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) y[i] = a * x[i] + b * y[i];
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
  return parallel_sum(a.size(), [&](std::size_t begin, std::size_t end) {
    return dot_kernel(a.data() + begin, b.data() + begin, end - begin);
  });
}

void combine(double a, std::span<const double> x, double b, std::span<double> y) {
  parallel_ranges(x.size(), [&](std::size_t begin, std::size_t end) {
    combine_kernel(a, x.data() + begin, b, y.data() + begin, end - begin);
  });
}

std::vector<double> difference(std::span<const double> a, std::span<const double> b) {
  std::vector<double> result(a.begin(), a.end());
  combine(-1.0, b, 1.0, result);
  return result;
}

}  // namespace porograph
