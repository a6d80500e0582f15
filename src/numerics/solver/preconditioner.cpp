#include "numerics/solver/preconditioner.hpp"

namespace porograph {

void Jacobi::update(const PressureSystem& system, std::span<const Index> /*floating_roots*/) {
  LargeVector<double>& diagonal = inverse_diagonal_ = system.storage;
  const auto edges = system.graph->edges();
  for (std::size_t e = 0; e < edges.size(); ++e) {
    diagonal[edges[e].from] += system.conductance[e];
    diagonal[edges[e].to] += system.conductance[e];
  }
  for (double& value : diagonal) value = value > 0.0 ? 1.0 / value : 0.0;
  for (const Index node : system.fixed) inverse_diagonal_[node] = 0.0;
}

void Jacobi::apply(std::span<const double> residual, std::span<double> correction) {
  for (std::size_t i = 0; i < residual.size(); ++i) {
    correction[i] = inverse_diagonal_[i] * residual[i];
  }
}

}  // namespace porograph
