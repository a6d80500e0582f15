#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "core/random.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph::testing {

/// Three compartments with parallel edges, closed edges and drives: the first has fixed nodes, the
/// second only storage, and the third floats.
inline PressureSystem random_system(Index nodes_in_each, Random& random) {
  std::vector<Edge> edges;
  std::vector<bool> spare;
  for (Index part = 0; part < 3; ++part) {
    const Index first = part * nodes_in_each;
    for (Index i = 1; i < nodes_in_each; ++i) {
      for (int link = 0; link < 3; ++link) {
        const Index other = first + static_cast<Index>(random.below(i));
        edges.push_back(random.below(2) == 0 ? Edge{first + i, other} : Edge{other, first + i});
        spare.push_back(link > 0);
      }
    }
  }
  PressureSystem system(std::make_shared<Graph>(3 * nodes_in_each, edges));
  for (std::size_t e = 0; e < edges.size(); ++e) {
    const bool closed = spare[e] && random.below(10) == 0;
    system.conductance[e] = closed ? 0.0 : std::exp(2.0 * random.normal());
    system.drive[e] = random.normal();
  }
  for (Index i = 0; i < nodes_in_each; ++i) {
    system.source[i] = random.normal();
    system.source[nodes_in_each + i] = random.normal();
    system.storage[nodes_in_each + i] = 0.01 * random.uniform();
    system.datum[i] = random.normal();
    system.datum[nodes_in_each + i] = random.normal();
  }
  system.fixed = {0, nodes_in_each - 1};
  system.source[2 * nodes_in_each] = 1.5;
  system.source[3 * nodes_in_each - 1] = -1.5;
  return system;
}

/// A box of lognormal rock, with a source in the first cell and the last one fixed.
inline PressureSystem box_system(Index nx, Index ny, Index nz, double log_deviation,
                                 Random& random) {
  std::vector<Edge> edges;
  for (Index cell = 0; cell < nx * ny * nz; ++cell) {
    if (cell % nx + 1 < nx) edges.push_back({cell, cell + 1});
    if (cell / nx % ny + 1 < ny) edges.push_back({cell, cell + nx});
    if (cell / (nx * ny) + 1 < nz) edges.push_back({cell, cell + nx * ny});
  }
  PressureSystem system(std::make_shared<Graph>(nx * ny * nz, edges));
  for (double& value : system.conductance) value = std::exp(log_deviation * random.normal());
  system.source.front() = 1.0;
  system.fixed = {nx * ny * nz - 1};
  return system;
}

}  // namespace porograph::testing
