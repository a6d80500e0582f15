#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "case/saturation_functions.hpp"
#include "certificate/certificate.hpp"
#include "transport/sweep.hpp"

namespace porograph {

/// A cell's fluids and pores at the end of a step.
struct CellFluid {
  Phases shrinkage;  ///< Surface volume for each reservoir volume.
  Phases fluidity;   ///< 1 / viscosity.
  double pore_volume = 0.0;
};

/// A node that holds nothing and mixes what enters it.
struct Junction {
  Phases shrinkage{1.0, 1.0};
  double water_supply = 0.0;    ///< Surface volume that enters from outside during the step.
  double offtake = 0.0;         ///< Reservoir volume that leaves.
  double water_fraction = 1.0;  ///< A guess.
};

/// One time step. Nodes are the cells and then the junctions; edges are the faces between cells and
/// then the rest.
struct TransportStep {
  const BalancedFlux& flux;
  double duration = 0.0;
  std::span<const CellFluid> cells;
  std::span<const Junction> junctions;
  std::span<const Phases> in_place;  ///< Surface volumes at the start, for each cell.
  std::span<const float> guess;      ///< Of the final water saturation, for each cell.
  /// For each face: transmissibility times (water less oil density) g (depth of `to` less `from`).
  std::span<const float> buoyancy;
  bool new_pattern = false;  ///< Whether the flux may run quite otherwise than in the last step.
};

/// Implicit upwind transport of oil and water, with gravity and capillarity, by nonlinear
/// Gauss-Seidel in flow order. Where both phases follow the total flux one sweep solves it; cycles
/// and counter-current flow send it back to the cells whose balance a neighbour has changed.
/// Whatever leaves one node enters another, so both phases are conserved to rounding.
class SaturationTransport {
 public:
  /// Keeps views of all three.
  SaturationTransport(const Graph& graph, std::span<const double> transmissibility,
                      const SaturationFunctions& functions);

  /// Water that an outside source adds to a cell in the next `advance`; negative to take it.
  struct Supply {
    Index cell;
    double water;
  };

  /// False if the sweeps did not converge: take a shorter step.
  bool advance(const TransportStep& step, std::span<const Supply> supplies = {});

  /// Surface volumes at the end of the step; for a junction, what left through it.
  const Phases& held(Index node) const { return sweep_.nodes[node].held; }
  /// The water's share of the volume that a cell holds.
  double saturation(Index cell, const CellFluid& fluid) const {
    const Phases volume = held(cell) * Phases{fluid.shrinkage.oil, fluid.shrinkage.water};
    const double full = fluid.pore_volume * fluid.shrinkage.oil * fluid.shrinkage.water;
    // What is left in a cell far smaller than its throughput is mostly rounding.
    if (std::abs(volume.total() - full) > 0.5 * full) return sweep_.nodes[cell].saturation;
    return std::min(std::max(volume.water / volume.total(), 0.0), 1.0);
  }
  /// Surface volumes that crossed each edge.
  std::span<const Phases> moved() const { return sweep_.moved; }
  /// Moves more across an edge.
  void move(Index edge, Phases amount);

 private:
  void reorder(std::span<const double> flux);
  void prepare(const TransportStep& step);

  const Graph* graph_;
  Sweep sweep_;
  double fresh_revisits_ = 0.0;   ///< For each node, in the step that chose the order.
  double wasted_revisits_ = 0.0;  ///< Since then, that a fresh order would have saved.
};

}  // namespace porograph
