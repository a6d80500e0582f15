#include "peers/linear_system.hpp"

#include <algorithm>
#include <cmath>

#include "core/vectors.hpp"

namespace porograph::peers {

Matrix::Matrix(const PressureSystem& system) : start{0} {
  std::vector<bool> fixed(system.node_count());
  for (const Index node : system.fixed) fixed[node] = true;
  const Adjacency adjacency(*system.graph);
  for (Index node = 0; node < system.node_count(); ++node) {
    const int diagonal = start.back();
    column.push_back(node);
    value.push_back(fixed[node] ? 1.0 : system.storage[node]);
    for (const auto [other, edge] : adjacency[node]) {
      if (fixed[node]) break;
      value[diagonal] += system.conductance[edge];
      if (fixed[other]) continue;
      const auto at = std::find(column.begin() + diagonal, column.end(), other) - column.begin();
      if (at == std::ssize(column)) {
        column.push_back(other);
        value.push_back(0.0);
      }
      value[at] -= system.conductance[edge];
    }
    start.push_back(static_cast<int>(column.size()));
  }
}

std::vector<double> residual(const PressureSystem& system, std::span<const double> pressure) {
  std::vector<double> flux(system.edge_count()), result(system.node_count());
  system.darcy(pressure, flux, result);
  return result;
}

double distance(const PressureSystem& system, std::span<const double> a,
                std::span<const double> b) {
  std::vector<double> difference(a.begin(), a.end()), product(a.size());
  combine(-1.0, b, 1.0, difference);
  return std::sqrt(system.multiply(difference, product));
}

}  // namespace porograph::peers
