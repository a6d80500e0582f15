#pragma once

#include <array>
#include <vector>

#include "case/case.hpp"
#include "deck/finished_run_arrays.hpp"

namespace porograph {

/// Water, oil and gas in one cell.
struct CellFluids {
  enum Phase { water, oil, gas };
  using ByPhase = std::array<double, 3>;

  ByPhase mobility{};  ///< SI, as are the next two.
  ByPhase density{};
  ByPhase pressure{};
  ByPhase shrinkage{1.0, 1.0, 1.0};  ///< 1 / B in the file's units, as are the next two.
  double dissolved_gas = 0.0;
  double vaporised_oil = 0.0;

  double total_mobility() const { return mobility[water] + mobility[oil] + mobility[gas]; }
  /// The reservoir volume of surface volumes, in the file's units.
  double reservoir_volume(const ByPhase& surface) const;
};

/// Whether an INIT file holds the run's fluid and saturation tables.
bool has_fluid_tables(const ResultArrays& init);

/// Evaluates those tables at one restart date, with two-point end-point scaling and no hysteresis.
/// Without tables every cell holds one weightless 1 cP fluid.
std::vector<CellFluids> cell_fluids(const ResultArrays& init, const ResultArrays& restart,
                                    const Case& model);

}  // namespace porograph
