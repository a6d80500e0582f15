#pragma once

#include <span>
#include <vector>

#include "model/state.hpp"
#include "numerics/certificate/certificate.hpp"
#include "transport/sweep.hpp"

namespace porograph {

/// The cells' fluids and pores at one pressure.
struct FluidFields {
  Field<Phases> shrinkage;      ///< Surface volume for each reservoir volume.
  Field<FloatPhases> fluidity;  ///< 1 / viscosity.
  Field<double> pore_volume;

  Index size() const { return static_cast<Index>(pore_volume.size()); }
};

/// A node that holds nothing and mixes what enters it.
struct Junction {
  Phases shrinkage{1.0, 1.0};
  double water_supply = 0.0;    ///< Surface volume that enters from outside during the step.
  double offtake = 0.0;         ///< Reservoir volume that leaves.
  double water_fraction = 1.0;  ///< A guess.
};

/// Water that an outside source adds to a cell; negative to take it.
struct Supply {
  Index cell;
  double water;
};

/// Surface volumes to move along an edge, from a cell to a junction.
struct Transfer {
  Index edge;
  Phases amount;
};

/// One time step. Nodes are the cells and then the junctions; edges are the faces between cells and
/// then those from a cell to a junction.
struct TransportStep {
  const BalancedFlux& flux;
  double duration = 0.0;
  const FluidFields& fluids;
  std::span<const Junction> junctions;
  std::span<const Supply> supplies;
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
  /// Keeps views of both.
  SaturationTransport(const Graph& graph, const Model& model);

  /// Goes on with the order that `memory` describes, which is built only if it is not at hand.
  void recall(const OrderMemory& memory) { memory_ = memory; }
  const OrderMemory& memory() const { return memory_; }

  /// False if the sweeps did not converge: take a shorter step.
  bool advance(const TransportStep& step, const Settings& settings);
  /// Ends the step: makes `transfers`, and takes from no cell more water than it has.
  void settle(std::span<const Transfer> transfers);

  /// Surface volumes at the end of the step; for a junction, what left through it.
  const Phases& held(Index node) const { return sweep_.nodes[sweep_.order.place[node]].held; }
  /// Writes that for some cells, and the water's share of each one's volume.
  void collect(const FluidFields& fluids, Index begin, Index end, std::span<Phases> held,
               std::span<double> saturation) const;
  /// When those two are no longer needed.
  void release_nodes() { release(sweep_.nodes); }

  /// The step's supplies, as they were made.
  std::span<const Supply> supplies() const { return supplies_; }
  /// Surface volumes that crossed an edge.
  Phases moved(Index edge) const;
  /// The same for every edge, over the duration of the step; zero before the first.
  std::vector<Phases> rates() const;

 private:
  void lay_out();
  void prepare(const TransportStep& step);
  bool converge(bool fresh_order);
  void empty_junctions(std::span<const Junction> junctions);
  void move(const Transfer& transfer);
  Phases& holding(Index node) { return sweep_.nodes[sweep_.order.place[node]].held; }

  const Graph* graph_;
  const Model* model_;
  bool capillary_;
  double duration_ = 0.0;
  Sweep sweep_;
  OrderMemory memory_;
  std::shared_ptr<const LargeVector<Index>> laid_out_;  ///< The levels of the sweep's order.
  std::vector<Supply> supplies_;
  Field<Phases> supplied_;     ///< What the cells start with, where there are supplies.
  std::vector<Phases> extra_;  ///< What `move` added, for each edge to a junction.
};

}  // namespace porograph
