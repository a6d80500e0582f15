#include "solver/conjugate_gradients.hpp"

#include "core/vectors.hpp"

namespace porograph {

double ConjugateGradients::step(const PressureSystem& system, Preconditioner& preconditioner,
                                std::span<double> pressure, std::span<double> residual) {
  for (auto* values : {&correction_, &direction_, &product_}) values->resize(pressure.size());
  preconditioner.apply(residual, correction_);
  if (curvature_ > 0.0)
    combine(-dot(correction_, product_) / curvature_, direction_, 1.0, correction_);
  direction_.swap(correction_);

  curvature_ = system.multiply(direction_, product_);
  if (!(curvature_ > 0.0)) return 0.0;
  const double slope = dot(direction_, residual);
  const double length = slope / curvature_;
  combine(length, direction_, 1.0, pressure);
  combine(-length, product_, 1.0, residual);
  return length * slope;
}

}  // namespace porograph
