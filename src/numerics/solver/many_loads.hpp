#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/function_ref.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// Sources on a few free nodes.
struct Load {
  std::vector<std::pair<Index, double>> entries;

  double total() const;
  double times(std::span<const double> pressure) const;
  void write(std::span<double> source) const;
};

/// Hears each load's pressure and its proven bound, in any order and perhaps from several threads.
using LoadTaker =
    FunctionRef<void(std::size_t load, std::span<const double> pressure, double bound)>;

/// Solves A p = load for each load, until the error in A is proven to be at most `bound`, and
/// returns the number of multigrid cycles. The system has no drive and no storage, its fixed
/// pressures are zero and every compartment has one; its source is overwritten. Throws
/// ConvergenceError.
int solve_loads(PressureSystem& system, std::span<const Load> loads, double bound, LoadTaker take);

}  // namespace porograph
