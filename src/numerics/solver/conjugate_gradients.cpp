#include "numerics/solver/conjugate_gradients.hpp"

#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "core/vectors.hpp"

namespace porograph {
namespace {

/// Adds `kept` of the old direction to the correction, and returns the result times the residual.
POROGRAPH_KERNEL double turn(const double* correction, double kept, const double* residual,
                             double* direction, std::size_t begin, std::size_t end) {
  double slope = 0.0;
#pragma omp simd reduction(+ : slope) simdlen(16)
  for (std::size_t i = begin; i < end; ++i) {
    direction[i] = correction[i] + kept * direction[i];
    slope += direction[i] * residual[i];
  }
  return slope;
}

}  // namespace

ConjugateGradients::ConjugateGradients(Index node_count)
    : correction_(node_count), direction_(node_count), product_(node_count) {}

double ConjugateGradients::step(const PressureSystem& system, Preconditioner& preconditioner,
                                std::span<double> pressure, std::span<double> residual) {
  preconditioner.apply(residual, correction_);
  double slope = 0.0;
  if (curvature_ > 0.0) {
    const double kept = -dot(correction_, product_) / curvature_;
    slope = parallel_sum(pressure.size(), [&](std::size_t begin, std::size_t end) {
      return turn(correction_.data(), kept, residual.data(), direction_.data(), begin, end);
    });
  } else {
    std::swap(direction_, correction_);
    slope = dot(direction_, residual);
  }

  curvature_ = system.multiply(direction_, product_);
  if (!(curvature_ > 0.0)) return 0.0;
  const double length = slope / curvature_;
  combine(length, direction_, 1.0, pressure);
  combine(-length, product_, 1.0, residual);
  return length * slope;
}

}  // namespace porograph
