#pragma once

#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/certificate/certificate.hpp"
#include "numerics/graph/pressure_system.hpp"
#include "numerics/graph/spanning_forest.hpp"

namespace porograph {

/// Balances any flux in O(N), by sending each node's imbalance along a maximum-conductance
/// spanning tree to the fixed nodes and into storage, by the least energy that those edges allow.
class Balancer {
 public:
  Balancer() = default;
  explicit Balancer(const PressureSystem& system) { rebuild(system); }

  /// Chooses a tree. Throws InputError if a compartment has no fixed node, no storage and sources
  /// that do not sum to zero.
  void rebuild(const PressureSystem& system);
  /// Takes in new coefficients on the same graph, keeping the tree while it still spans. Says
  /// whether it did.
  bool update(const PressureSystem& system);

  /// One node of each compartment whose pressure is known only up to a constant.
  std::span<const Index> floating_roots() const { return floating_roots_; }

  /// The squared norm in W^-1 of the flow that would cancel `imbalance`. For the residual of a
  /// pressure, that is its squared bound.
  double energy(std::span<const double> imbalance);

  /// The nearest flux to `flux` that the tree can balance.
  BalancedFlux balance(const PressureSystem& system, std::span<const double> flux,
                       std::span<const double> stored = {});

  /// The transpose of `balance`: it maps a gradient (g, s) on edges and storage to
  /// (g - B'x, s - x), and this is x.
  std::vector<double> adjoint_potential(const PressureSystem& system, std::span<const double> edges,
                                        std::span<const double> stored);

  /// The first half of certifying a pressure: writes its residual and returns its bound, with the
  /// norm of its unbalanced Darcy flux. Borrows the memory of `flux`, which is empty until
  /// `settle`.
  Certificate measure(const PressureSystem& system, std::span<const double> pressure,
                      BalancedFlux& flux, std::span<double> residual);
  /// The second half, straight after the first: balances that Darcy flux into `flux`.
  Certificate settle(const PressureSystem& system, std::span<const double> pressure,
                     BalancedFlux& flux);

 private:
  /// An edge from a free node to a fixed one.
  struct Anchor {
    Index place;
    Index edge;
    double sign;
  };

  bool still_spans(const PressureSystem& system) const;
  void gather(std::span<const double> by_node, LargeVector<double>& by_place, Index begin,
              Index end) const;
  /// Adds the anchors of those places to their grounding.
  void ground(const PressureSystem& system, Index begin, Index end);
  void factor(const PressureSystem& system);
  /// Adds to `flux` the flow that the last call of `energy` found; returns the inner product of
  /// the two in W^-1.
  double route(const PressureSystem& system, BalancedFlux& flux);

  SpanningForest forest_;
  // By place in the forest.
  LargeVector<double> share_;       ///< Of a node's imbalance, the part that goes to its parent.
  LargeVector<double> grounding_;   ///< The conductance from a node's subtree to fixed pressures.
  LargeVector<double> resistance_;  ///< 1 / (that + the conductance to the parent).
  LargeVector<double> carried_;

  std::vector<Index> fixed_;
  std::vector<Anchor> anchors_;  ///< By place.
  std::vector<Index> closed_edges_;
  std::vector<Index> floating_roots_;

  BalancedFlux measured_flux_;  ///< Not yet balanced.
  Certificate measured_;
};

}  // namespace porograph
