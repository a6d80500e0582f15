#include "numerics/solver/history_proposer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/lanes.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "core/vectors.hpp"

namespace porograph {
namespace {

using Basis = HistoryProposer::Basis;
constexpr int size = std::tuple_size_v<Basis>;
using BasisLanes = std::array<Lanes, size>;

/// V' A V, and in the last row V' (b - A p).
struct Projection {
  std::array<std::array<double, size>, size + 1> rows{};

  Projection operator+(Projection other) const {
    for (int i = 0; i <= size; ++i) {
      for (int j = 0; j < size; ++j) other.rows[i][j] += rows[i][j];
    }
    return other;
  }
};

/// Eight edges: each basis vector's drop along them, their conductances, and the flux they lack.
struct Terms {
  BasisLanes drop;
  Lanes conductance;
  Lanes flux;
};

/// Sums `terms(at)`, where `at(lane)` is an edge's number. Single-precision sums stay short.
template <class Edges>
Projection project(Index begin, Index end, const Edges& terms) {
  constexpr Index run = 128 * lane_count;
  Projection result;
  for (; begin < end; begin += run) {
    std::array<BasisLanes, size + 1> sums{};
    const auto add = [&](const Terms& term) {
#pragma GCC unroll 4
      for (int j = 0; j < size; ++j) {
        const Lanes flow = term.conductance * term.drop[j];
#pragma GCC unroll 4
        for (int row = 0; row <= j; ++row) sums[row][j] += term.drop[row] * flow;
        sums[size][j] += term.flux * term.drop[j];
      }
    };
    Index first = begin;
    for (; first + lane_count <= std::min(end, begin + run); first += lane_count) {
      add(terms([&](int lane) { return std::ptrdiff_t{first} + lane; }));
    }
    if (first < std::min(end, begin + run)) {
      Terms last = terms([&](int lane) { return std::min(first + lane, end - 1); });
      for (int lane = end - first; lane < lane_count; ++lane)
        last.conductance[lane] = last.flux[lane] = 0.0F;
      add(last);
    }
    for (int row = 0; row <= size; ++row) {
      for (int j = 0; j < size; ++j)
        result.rows[row][j] +=
            sum(row == size ? sums[row][j] : sums[std::min(row, j)][std::max(row, j)]);
    }
  }
  return result;
}

POROGRAPH_KERNEL Projection project_edges(const PressureSystem& system, const double* pressure,
                                          const Basis* basis, Index begin, Index end) {
  const Edge* edges = system.graph->edges().data();
  const double* weight = system.conductance.data();
  const double* drive = system.drive.data();
  return project(begin, end, [&](const auto& at) {
    const BasisLanes from = gather_fields([&](int lane) { return &basis[edges[at(lane)].from]; });
    const BasisLanes to = gather_fields([&](int lane) { return &basis[edges[at(lane)].to]; });
    const Lanes conductance = gather_rounded([&](int lane) { return weight[at(lane)]; });
    const Lanes rise = gather_rounded([&](int lane) {
      return pressure[edges[at(lane)].to] - pressure[edges[at(lane)].from] - drive[at(lane)];
    });
    return Terms{{from[0] - to[0], from[1] - to[1], from[2] - to[2], from[3] - to[3]},
                 conductance,
                 conductance * rise};
  });
}

POROGRAPH_KERNEL Projection project_nodes(const PressureSystem& system, const double* pressure,
                                          const Basis* basis, Index begin, Index end) {
  const double* storage = system.storage.data();
  const double* source = system.source.data();
  const double* datum = system.datum.data();
  return project(begin, end, [&](const auto& at) {
    return Terms{
        gather_fields([&](int lane) { return &basis[at(lane)]; }),
        gather_rounded([&](int lane) { return storage[at(lane)]; }), gather_rounded([&](int lane) {
          return source[at(lane)] - storage[at(lane)] * (pressure[at(lane)] - datum[at(lane)]);
        })};
  });
}

/// Gaussian elimination that passes over vectors which add nothing to those before them.
std::array<double, size> best_mix(Projection projection) {
  auto& rows = projection.rows;
  std::array<double, size> energy{}, mix{};
  for (int i = 0; i < size; ++i) energy[i] = rows[i][i];
  const auto useful = [&](int i) { return rows[i][i] > 1e-5 * energy[i] && energy[i] > 1e-30; };
  for (int i = 0; i < size; ++i) {
    for (int j = i + 1; j <= size && useful(i); ++j) {
      const double factor = rows[j][i] / rows[i][i];
      for (int k = i + 1; k < size; ++k) rows[j][k] -= factor * rows[i][k];
    }
  }
  for (int i = size - 1; i >= 0; --i) {
    if (!useful(i)) continue;
    mix[i] = rows[size][i];
    for (int j = i + 1; j < size; ++j) mix[i] -= rows[i][j] * mix[j];
    mix[i] /= rows[i][i];
  }
  return mix;
}

POROGRAPH_KERNEL void add_mix(const std::array<double, size>& mix, const Basis* basis,
                              double* pressure, std::size_t begin, std::size_t end) {
  for (std::size_t node = begin; node < end; ++node) {
    double sum = 0.0;
    for (int j = 0; j < size; ++j) sum += mix[j] * basis[node][j];
    pressure[node] += sum;
  }
}

}  // namespace

void HistoryProposer::propose(const PressureStep& step, Proposal& proposal) {
  proposal.name = "history";
  const PressureSystem& system = step.system;
  Field<double>& pressure = proposal.pressure;
  copy(step.previous_pressure, pressure);
  system.impose_fixed(pressure);
  if (step.history == nullptr || step.history->differences.empty()) return;

  basis_.resize(pressure.size());
  vector_each(system.node_count(), [&](Index node) {
    const auto [change, bend, twist] = step.history->differences[node];
    basis_[node] = {1.0F, change, bend, twist};
  });
  for (const Index node : system.fixed) basis_[node] = {};
  const auto total = [&](Index count, auto kernel) {
    return parallel_sum(count, [&](std::size_t begin, std::size_t end) {
      return kernel(system, pressure.data(), basis_.data(), static_cast<Index>(begin),
                    static_cast<Index>(end));
    });
  };
  const auto mix = best_mix(total(system.edge_count(), project_edges) +
                            total(system.node_count(), project_nodes));
  parallel_ranges(pressure.size(), [&](std::size_t begin, std::size_t end) {
    add_mix(mix, basis_.data(), pressure.data(), begin, end);
  });
  release(basis_);
}

}  // namespace porograph
