#pragma once

#include <span>
#include <vector>

#include "engine/reservoir_equations.hpp"
#include "engine/state.hpp"

namespace porograph {

/// Over one step, either kind of aquifer gives each of its cells water at the rate
/// share J (p_aquifer + rho g dz - p_water), which joins that cell's storage edge.
class Aquifers {
 public:
  explicit Aquifers(const Case& model);

  std::vector<AquiferState> initial_states() const;

  /// Adds to the cells' part of `system`, just after it is assembled.
  void assemble(const State& state, double duration, std::span<const CellFlow> flows,
                PressureSystem& system);
  /// The water that a solution gives each contact.
  std::span<const SaturationTransport::Supply> supplies(const PressureSystem& system,
                                                        const BalancedFlux& flux, double duration);
  /// Counts those supplies. A cell gives up no more water than it has, which may change `state`:
  /// returns what was given back for that reason.
  double finish(double duration, State& state);

 private:
  struct Tank {
    double initial_pressure;
    double density;
  };
  /// rate = conductance (pressure - the cell's oil pressure), in surface volumes.
  struct Inflow {
    double conductance;
    double pressure;
  };

  const Case* model_;
  std::vector<Tank> tanks_;
  std::vector<Inflow> inflows_;  ///< For all contacts in order.
  std::vector<SaturationTransport::Supply> supplies_;
};

}  // namespace porograph
