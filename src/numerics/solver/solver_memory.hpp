#pragma once

#include <memory>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// The matrix of a PressureSystem in single precision.
struct StoredMatrix {
  StoredMatrix() = default;
  explicit StoredMatrix(const PressureSystem& system);

  /// A system with this matrix and nothing to drive it.
  PressureSystem system(std::shared_ptr<const Graph> graph) const;

  Field<float> conductance;
  Field<float> storage;
  std::vector<Index> fixed;
};

/// A PressureSolver keeps its tree and its preconditioner while they pay, so a solution depends,
/// within its tolerance, on earlier systems. These are those systems: from them another solver
/// builds the same tree and preconditioner, and goes on to the same bits.
struct SolverMemory {
  std::shared_ptr<const StoredMatrix> tree{};       ///< Null until the first solve.
  std::shared_ptr<const StoredMatrix> hierarchy{};  ///< Null if it is to be built at its next use.
  /// What the preconditioner last took in. Null if it is due to take in the next system.
  std::shared_ptr<const StoredMatrix> coefficients{};
  int iterations_since_rebuild = 0;
  int iterations_since_update = 0;
  double bound_per_gain = 0.0;  ///< When the bound was last taken.
};

}  // namespace porograph
