#pragma once

#include <Eigen/SparseLU>

#include "connectivity/flow.hpp"
#include "core/vectors.hpp"
#include "numerics/solver/pressure_solver.hpp"
#include "support/systems.hpp"

namespace porograph::connectivity {

/// A box of lognormal rock with wells of two cells each: injectors on rate, producers fixed.
struct Field {
  Field(int injectors, int producers, std::uint64_t seed) {
    Random random(seed);
    system = testing::box_system(12, 11, 3, 1.5, random);
    system.source.front() = 0.0;
    system.fixed.clear();
    const Index layer = 12 * 11;
    for (Index well = 0; well < injectors + producers; ++well) {
      const Index top = 37 * well % layer;
      (well < injectors ? wells.injectors : wells.producers).push_back({top, top + layer});
      for (const Index node : {top, top + layer}) {
        if (well < injectors) system.source[node] = random.uniform(0.5, 2.0);
        if (well >= injectors) system.fixed.push_back(node);
      }
    }
    pore_volume.resize(system.node_count());
    for (double& volume : pore_volume) volume = random.uniform(0.1, 1.0);
    flux = to_vector(PressureSolver().solve_exactly(system).flux.edges());
  }

  FrozenFlow flow() const {
    return {system.node_count(), system.graph->edges(), flux, pore_volume, wells};
  }

  /// What a well takes of a field that the edges carry from upstream.
  double produced(std::size_t producer, const Eigen::VectorXd& concentration) const {
    double rate = 0.0;
    for (const Index node : wells.producers[producer]) rate += sink()[node] * concentration[node];
    return rate;
  }

  Eigen::VectorXd sink() const {
    Eigen::VectorXd net = Eigen::VectorXd::Map(system.source.data(), system.node_count());
    for (Index e = 0; e < system.edge_count(); ++e) {
      net[system.graph->edges()[e].from] -= flux[e];
      net[system.graph->edges()[e].to] += flux[e];
    }
    return net;
  }

  Eigen::VectorXd injected(std::size_t injector) const {
    Eigen::VectorXd rate = Eigen::VectorXd::Zero(system.node_count());
    for (const Index node : wells.injectors[injector]) rate[node] = system.source[node];
    return rate;
  }

  /// Upwind advection with `holding` times the pore volume on the diagonal.
  Eigen::SparseMatrix<double> advection(double holding) const {
    std::vector<Eigen::Triplet<double>> entries;
    entries.reserve(system.node_count() + 2 * system.edge_count());
    const Eigen::VectorXd taken = sink();
    for (Index i = 0; i < system.node_count(); ++i) {
      entries.emplace_back(i, i, taken[i] + holding * pore_volume[i]);
    }
    for (Index e = 0; e < system.edge_count(); ++e) {
      auto [from, to] = system.graph->edges()[e];
      if (flux[e] < 0.0) std::swap(from, to);
      entries.emplace_back(from, from, std::abs(flux[e]));
      entries.emplace_back(to, from, -std::abs(flux[e]));
    }
    Eigen::SparseMatrix<double> matrix(system.node_count(), system.node_count());
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
  }

  PressureSystem system;
  Wells wells;
  std::vector<double> pore_volume;
  std::vector<double> flux;
};

using SparseSolver = Eigen::SparseLU<Eigen::SparseMatrix<double>>;

}  // namespace porograph::connectivity
