#include "proposal/classical.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

constexpr int size = HistoryProposer::size;
constexpr int first_difference = 2;
using Basis = HistoryProposer::Basis;
using Lanes = float __attribute__((vector_size(sizeof(Basis)), may_alias));

const Lanes& lanes(const Basis& basis) {
  return *reinterpret_cast<const Lanes*>(&basis);
}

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

/// Sums over edges. `term(i, drop, conductance, flux)` gives one edge's drop in each basis vector,
/// and the flux that is missing from it. Single-precision sums stay short.
template <class Term>
Projection project(std::size_t begin, std::size_t end, const Term& term) {
  constexpr std::size_t run = 256;
  Projection result;
  for (; begin < end; begin += run) {
    Lanes sums[size + 1] = {};
    for (std::size_t i = begin; i < std::min(end, begin + run); ++i) {
      Lanes drop;
      float conductance = 0.0F;
      float flux = 0.0F;
      term(i, drop, conductance, flux);
      const Lanes flow = conductance * drop;
#pragma GCC unroll 8
      for (int row = 0; row < size; ++row) sums[row] += drop[row] * flow;
      sums[size] += flux * drop;
    }
    for (int row = 0; row <= size; ++row) {
      for (int j = 0; j < size; ++j) result.rows[row][j] += sums[row][j];
    }
  }
  return result;
}

POROGRAPH_KERNEL Projection project_edges(const PressureSystem& system, const double* pressure,
                                          const Basis* basis, std::size_t begin, std::size_t end) {
  const Edge* edges = system.graph->edges().data();
  const double* weight = system.conductance.data();
  const double* drive = system.drive.data();
  return project(begin, end, [&](std::size_t e, Lanes& drop, float& conductance, float& flux) {
    const auto [from, to] = edges[e];
    drop = lanes(basis[from]) - lanes(basis[to]);
    conductance = static_cast<float>(weight[e]);
    flux = static_cast<float>(weight[e] * (pressure[to] - pressure[from] - drive[e]));
  });
}

POROGRAPH_KERNEL Projection project_nodes(const PressureSystem& system, const double* pressure,
                                          const Basis* basis, std::size_t begin, std::size_t end) {
  return project(begin, end, [&](std::size_t i, Lanes& drop, float& conductance, float& flux) {
    drop = lanes(basis[i]);
    conductance = static_cast<float>(system.storage[i]);
    flux =
        static_cast<float>(system.source[i] - system.storage[i] * (pressure[i] - system.datum[i]));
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
    for (int j = 0; j < size; ++j) sum += mix[j] * basis[node].values[j];
    pressure[node] += sum;
  }
}

double well_rate(const PressureStep& step) {
  double rate = 0.0;
  for (Index node = step.grid.cell_count(); node < step.system.node_count(); ++node) {
    rate += std::abs(step.system.source[node]);
  }
  return rate;
}

}  // namespace

void ZeroProposer::propose(const PressureStep& /*step*/, Proposal& proposal) {
  proposal.name = "zero";
  std::ranges::fill(proposal.pressure, 0.0);
}

void PreviousProposer::propose(const PressureStep& step, Proposal& proposal) {
  proposal.name = "previous";
  const std::span<const double> previous = step.previous_pressure;
  std::ranges::copy(previous, proposal.pressure.begin());
  const double rate = well_rate(step);
  if (rate_ == 0.0 || rate == 0.0 || step.system.fixed.empty()) return;

  // The build-up is measured from the wells that are held at a pressure.
  double drawdown = HUGE_VAL;
  for (std::size_t node = 0; node < previous.size(); ++node) {
    drawdown = std::min(drawdown, previous[node] - at_rest_[node]);
  }
  for (std::size_t node = 0; node < previous.size(); ++node) {
    proposal.pressure[node] += (rate / rate_ - 1.0) * (previous[node] - at_rest_[node] - drawdown);
  }
}

void PreviousProposer::accept(const PressureStep& step, std::span<const double> /*pressure*/) {
  if (at_rest_.empty())
    at_rest_.assign(step.previous_pressure.begin(), step.previous_pressure.end());
  rate_ = well_rate(step);
}

void HistoryProposer::propose(const PressureStep& step, Proposal& proposal) {
  proposal.name = "history";
  const PressureSystem& system = step.system;
  std::vector<double>& pressure = proposal.pressure;
  std::ranges::copy(step.previous_pressure, pressure.begin());
  system.impose_fixed(pressure);
  if (basis_.empty()) return;

  std::vector<Basis> of_fixed;
  for (const Index node : system.fixed) of_fixed.push_back(std::exchange(basis_[node], {}));
  const auto sum = [&](Index count, auto kernel) {
    return parallel_sum(count, [&](std::size_t begin, std::size_t end) {
      return kernel(system, pressure.data(), basis_.data(), begin, end);
    });
  };
  const auto mix =
      best_mix(sum(system.edge_count(), project_edges) + sum(system.node_count(), project_nodes));
  parallel_ranges(pressure.size(), [&](std::size_t begin, std::size_t end) {
    add_mix(mix, basis_.data(), pressure.data(), begin, end);
  });
  for (std::size_t i = 0; i < of_fixed.size(); ++i) basis_[system.fixed[i]] = of_fixed[i];
}

void HistoryProposer::accept(const PressureStep& step, std::span<const double> pressure) {
  basis_.resize(pressure.size(), Basis{{1.0F}});
  depth_ = std::min(depth_ + 1, size - first_difference);
  parallel_ranges(pressure.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      float* values = basis_[node].values;
      auto difference = static_cast<float>(pressure[node] - step.previous_pressure[node]);
      values[1] += difference;
      for (int j = first_difference; j < first_difference + depth_; ++j) {
        difference -= std::exchange(values[j], difference);
      }
    }
  });
}

}  // namespace porograph
