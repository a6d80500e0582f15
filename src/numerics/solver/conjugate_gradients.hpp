#pragma once

#include <span>

#include "core/memory.hpp"
#include "numerics/graph/pressure_system.hpp"
#include "numerics/solver/preconditioner.hpp"

namespace porograph {

/// Preconditioned conjugate gradients, a step at a time: the caller decides when to stop. It is
/// the flexible form, which allows a preconditioner that varies a little.
class ConjugateGradients {
 public:
  explicit ConjugateGradients(Index node_count);

  /// Improves `pressure` and keeps `residual` = b - A p beside it, as PressureSystem::darcy gives
  /// it. Returns the fall in the squared error in A.
  double step(const PressureSystem& system, Preconditioner& preconditioner,
              std::span<double> pressure, std::span<double> residual);

 private:
  Field<double> correction_, direction_, product_;
  double curvature_ = 0.0;
};

}  // namespace porograph
