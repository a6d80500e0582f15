#pragma once

#include <array>
#include <vector>

#include "deck/result_arrays.hpp"
#include "physics/fluxes.hpp"

namespace porograph {

/// Water, oil and gas in one cell.
struct CellFluids {
  enum Phase { water, oil, gas };
  using ByPhase = std::array<double, 3>;

  double pressure = 0.0;  ///< Of the oil; SI, as is the next.
  std::array<PhaseSide<double>, 3> phases{};
  ByPhase shrinkage{1.0, 1.0, 1.0};  ///< 1 / B in the file's units, as are the next two.
  double dissolved_gas = 0.0;
  double vaporised_oil = 0.0;

  double total_mobility() const {
    return phases[water].mobility + phases[oil].mobility + phases[gas].mobility;
  }
  /// The reservoir volume of surface volumes, in the file's units.
  double reservoir_volume(const ByPhase& surface) const;
};

/// Whether an INIT file holds the run's fluid and saturation tables.
bool has_fluid_tables(const ResultArrays& init);

/// Evaluates those tables at one restart date, with two-point end-point scaling and no hysteresis.
/// Without tables every cell holds one weightless 1 cP fluid.
std::vector<CellFluids> cell_fluids(const ResultArrays& init, const ResultArrays& restart,
                                    const Model& model);

}  // namespace porograph
