#pragma once

#include <span>
#include <vector>

#include "certificate/certificate.hpp"
#include "transport/sweep.hpp"

namespace porograph {

/// The cells' fluids and pores at one pressure.
struct FluidFields {
  std::vector<Phases> shrinkage;      ///< Surface volume for each reservoir volume.
  std::vector<FloatPhases> fluidity;  ///< 1 / viscosity.
  std::vector<double> pore_volume;

  Index size() const { return static_cast<Index>(pore_volume.size()); }
};

/// A node that holds nothing and mixes what enters it.
struct Junction {
  Phases shrinkage{1.0, 1.0};
  double water_supply = 0.0;    ///< Surface volume that enters from outside during the step.
  double offtake = 0.0;         ///< Reservoir volume that leaves.
  double water_fraction = 1.0;  ///< A guess.
};

/// One time step. Nodes are the cells and then the junctions; edges are the faces between cells and
/// then those from a cell to a junction.
struct TransportStep {
  const BalancedFlux& flux;
  double duration = 0.0;
  const FluidFields& fluids;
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
  /// Keeps views of both.
  SaturationTransport(const Graph& graph, const Case& model);

  /// Water that an outside source adds to a cell; negative to take it.
  struct Supply {
    Index cell;
    double water;
  };

  /// False if the sweeps did not converge: take a shorter step.
  bool advance(const TransportStep& step, std::span<const Supply> supplies = {});

  /// Surface volumes at the end of the step; for a junction, what left through it.
  const Phases& held(Index node) const { return sweep_.nodes[sweep_.order.place[node]].held; }
  /// Writes that for some cells, and the water's share of each one's volume.
  void collect(const FluidFields& fluids, Index begin, Index end, std::span<Phases> held,
               std::span<double> saturation) const;
  /// Surface volumes that crossed an edge.
  Phases moved(Index edge) const;
  /// The same for every edge, over the duration of the step.
  std::vector<Phases> rates() const;
  /// Moves more from a cell to a junction.
  void move(Index edge, Phases amount);

 private:
  void reorder(const TransportStep& step);
  void prepare(const TransportStep& step);
  void add_supplies(std::span<const Supply> supplies);
  bool converge(bool fresh_order);
  void recount(const TransportStep& step, std::span<const Supply> supplies);
  void empty_junctions(std::span<const Junction> junctions);

  const Graph* graph_;
  std::span<const double> transmissibility_;
  bool capillary_;
  double duration_ = 0.0;
  Sweep sweep_;
  std::vector<Phases> extra_;     ///< What `move` added, for each edge to a junction.
  double fresh_revisits_ = 0.0;   ///< For each node, in the step that chose the order.
  double wasted_revisits_ = 0.0;  ///< Since then, that a fresh order would have saved.
};

}  // namespace porograph
