#pragma once

#include <deque>
#include <span>
#include <vector>

#include "numerics/graph/aggregation.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// A pressure equation on each level of aggregation, with no units: what the networks read.
struct Hierarchy {
  struct Level {
    Adjacency adjacency;
    std::span<const Edge> edges;
    LargeVector<double> weight;   ///< For each edge; zero if it touches a fixed node.
    LargeVector<double> anchor;   ///< For each node: its conductance to fixed pressures.
    LargeVector<double> storage;  ///< The part of `anchor` that is storage.
    Coarsening coarsening{};      ///< Into the next level; empty on the last.

    Index node_count() const { return adjacency.node_count(); }
    Index edge_count() const { return static_cast<Index>(edges.size()); }
  };

  /// With the finest level only.
  /// Keeps a view of the system's graph. `floating_roots`, the Balancer's, are tied to zero.
  Hierarchy(const PressureSystem& system, std::span<const Index> floating_roots);
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  /// Adds a level whose weights and anchors are plain sums, unless the last is small enough to be
  /// solved exactly. Even a tiny system gets one, so that the last level has no fixed node.
  bool deepen();
  /// Multiplies the last level's weights and anchors.
  void rescale(std::span<const float> edge_factor, std::span<const float> anchor_factor);

  double unit = 1.0;  ///< The conductance that a weight of 1 stands for.
  std::vector<Index> fixed;
  std::deque<Level> levels;
};

/// The first node of each compartment that has no fixed node and no storage.
std::vector<Index> floating_roots(const PressureSystem& system);

}  // namespace porograph
