#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/graph.hpp"

namespace porograph {

/// One pressure equation on a graph:
///
///     Darcy       F_e = conductance_e (p_from - p_to + drive_e)
///     storage     S_i = storage_i (p_i - datum_i)
///     continuity  (net outflow of F)_i + S_i = source_i     on free nodes
///                 p_i = datum_i                             on fixed nodes
///
/// Storage is an edge from a node to its own old pressure. In short F = W (B'p + g), B F = q and
/// A = B W B'. Vectors of pressure cover all nodes, fixed ones too. Any consistent units will do.
struct PressureSystem {
  std::shared_ptr<const Graph> graph;
  LargeVector<double> conductance;  ///< For each edge; zero closes it.
  LargeVector<double> drive;        ///< For each edge.
  LargeVector<double> source;       ///< For each node; ignored on fixed nodes.
  LargeVector<double> storage;      ///< For each node; ignored on fixed nodes.
  LargeVector<double> datum;        ///< For each node.
  std::vector<Index> fixed;
  /// The least flux norm that a bound is taken relative to, for when nothing flows.
  double flux_floor = 0.0;

  PressureSystem() = default;
  /// With every coefficient zero and no node fixed.
  explicit PressureSystem(std::shared_ptr<const Graph> graph);

  Index node_count() const { return graph->node_count(); }
  Index edge_count() const { return graph->edge_count(); }

  /// For systems from outside: throws InputError, naming the first entry of the wrong size, sign
  /// or range, or that is not finite.
  void validate() const;

  /// Sets the fixed nodes of `pressure` to their values.
  void impose_fixed(std::span<double> pressure) const;

  /// Writes the Darcy flux of `pressure` and its residual q - B F (zero on fixed nodes), and
  /// returns the flux's squared norm in W^-1, storage included.
  double darcy(std::span<const double> pressure, std::span<double> flux,
               std::span<double> residual) const;
  std::vector<double> darcy_flux(std::span<const double> pressure) const;

  /// Writes S, which is zero on fixed nodes.
  void stored(std::span<const double> pressure, std::span<double> stored) const;

  /// product = A x, for an x that is zero on fixed nodes. Returns x' A x.
  double multiply(std::span<const double> x, std::span<double> product) const;

  /// q - B F - S, zero on fixed nodes. No `stored` means S = 0.
  std::vector<double> imbalance(std::span<const double> flux,
                                std::span<const double> stored = {}) const;

  /// The paper's eq. 6, read as 2-norms: |A p - b| / |b|, where b is the right-hand side.
  double relative_residual(std::span<const double> pressure) const;

  /// |q - B F - S| / |q| in 2-norms over free nodes. Where storage or fixed pressures drive more
  /// flow than the sources, that flow is the measure.
  double continuity_defect(std::span<const double> flux, std::span<const double> stored = {}) const;

  /// The norm of an edge field in W^-1, over open edges.
  double energy_norm(std::span<const double> flux) const;
};

/// Throws InputError unless `values` has `size` entries, all finite.
void require_finite(std::span<const double> values, std::size_t size, const char* name);

}  // namespace porograph
