#include "numerics/solver/lane_multigrid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/lanes.hpp"
#include "core/simd.hpp"
#include "numerics/solver/coarser_level.hpp"

namespace porograph {
namespace {

using Level = LaneMultigrid::Level;
using Row = LaneMultigrid::Row;
using Sums = std::array<double, LaneMultigrid::width>;

constexpr double least_shrinkage = 2.5;

LaneView* floats(std::span<Row> values) {
  return reinterpret_cast<LaneView*>(values.data());
}

/// `anchor` is infinite on fixed nodes.
Level lay_out(std::span<const Edge> edges, std::span<const double> weight,
              std::span<const double> anchor) {
  Level level;
  LargeVector<double> leak(anchor.begin(), anchor.end());
  level.diagonal.resize(anchor.size());
  level.first.resize(2 * anchor.size() + 2);
  const auto for_entries = [&](const auto& visit) {
    for (std::size_t e = 0; e < edges.size(); ++e) {
      const auto [low, high] = std::minmax(edges[e].from, edges[e].to);
      visit(low, high, 2 * low + 1, weight[e]);
      visit(high, low, 2 * high, weight[e]);
    }
  };
  const auto is_free = [&](Index node) { return !std::isinf(anchor[node]); };
  for_entries([&](Index row, Index column, Index part, double value) {
    (is_free(column) ? level.diagonal : leak)[row] += value;
    if (is_free(row) && is_free(column)) ++level.first[part + 2];
  });
  for (Index row = 0; row < level.size(); ++row) {
    level.diagonal[row] = is_free(row) ? level.diagonal[row] + leak[row] : 0.0;
    level.leak.push_back(is_free(row) ? leak[row] / level.diagonal[row] : 1.0);
  }
  std::partial_sum(level.first.begin(), level.first.end(), level.first.begin());
  level.entries.resize(level.first.back());
  for_entries([&](Index row, Index column, Index part, double value) {
    if (!is_free(row) || !is_free(column)) return;
    level.entries[level.first[part + 1]++] = {column,
                                              static_cast<float>(value / level.diagonal[row])};
  });
  return level;
}

void add_entries(const Level& level, Index begin, Index end, const LaneView* x, LaneView& sum) {
  for (Index k = level.first[begin]; k < level.first[end]; ++k) {
    sum += level.entries[k].weight * x[level.entries[k].column];
  }
}

/// A forward sweep from zero, whose residual U x goes to `coarse`.
POROGRAPH_KERNEL void descend(const Level& level, const LaneView* rhs, LaneView* x,
                              LaneView* coarse) {
  for (Index row = 0; row < level.size(); ++row) {
    LaneView sum = rhs[row];
    add_entries(level, 2 * row, 2 * row + 1, x, sum);
    x[row] = sum;
  }
  for (Index row = 0; row < level.size(); ++row) {
    LaneView sum{};
    add_entries(level, 2 * row + 1, 2 * row + 2, x, sum);
    coarse[level.group[row]] += level.mass[row] * sum;
  }
}

POROGRAPH_KERNEL void ascend(const Level& level, const LaneView* rhs, LaneView* x,
                             const LaneView* coarse) {
  for (Index row = 0; row < level.size(); ++row) x[row] += coarse[level.group[row]];
  for (Index row = level.size() - 1; row >= 0; --row) {
    LaneView sum = rhs[row];
    add_entries(level, 2 * row, 2 * row + 2, x, sum);
    x[row] = sum;
  }
}

/// (I - L - U) x, from differences, which lose nothing where x is nearly constant.
POROGRAPH_KERNEL void multiply(const Level& level, const LaneView* x, LaneView* image) {
  for (Index row = 0; row < level.size(); ++row) {
    LaneView sum = level.leak[row] * x[row];
    for (Index k = level.first[2 * row]; k < level.first[2 * row + 2]; ++k) {
      sum += level.entries[k].weight * (x[row] - x[level.entries[k].column]);
    }
    image[row] = sum;
  }
}

/// x' D y.
POROGRAPH_KERNEL Sums product(const Level& level, std::span<const Row> x, std::span<const Row> y) {
  Sums sums{};
  for (Index row = 0; row < level.size(); ++row) {
#pragma omp simd
    for (std::size_t n = 0; n < sums.size(); ++n)
      sums[n] += level.diagonal[row] * x[row][n] * y[row][n];
  }
  return sums;
}

/// y = a x + b y.
POROGRAPH_KERNEL void blend(Row a, std::span<Row> x, Row b, std::span<Row> y) {
  for (std::size_t row = 0; row < x.size(); ++row) {
    floats(y)[row] = *floats({&a, 1}) * floats(x)[row] + *floats({&b, 1}) * floats(y)[row];
  }
}

template <class Value>
Row each_lane(const Value& value) {
  Row lanes{};
  for (std::size_t n = 0; n < lanes.size(); ++n) lanes[n] = static_cast<float>(value(n));
  return lanes;
}

}  // namespace

LaneMultigrid::LaneMultigrid(const PressureSystem& system) {
  std::span<const Edge> edges = system.graph->edges();
  std::span<const double> weight = system.conductance;
  LargeVector<double> anchor = system.storage;
  for (const Index node : system.fixed) anchor[node] = HUGE_VAL;
  levels_.push_back(lay_out(edges, weight, anchor));
  Coarsening coarsening;
  LargeVector<double> coarse_weight;
  double last_accelerated = system.node_count();

  // On the last level that has any rows, each is held mostly by its anchor.
  while (levels_.back().size() > 0) {
    const Adjacency adjacency(levels_.back().size(), edges);
    Coarsening next = coarser_level(adjacency, edges, weight, anchor);
    weight = coarse_weight = next.sum_over_edges(weight);
    coarsening = std::move(next);
    edges = coarsening.edges;

    Level coarse = lay_out(edges, weight, anchor);
    Level& fine = levels_.back();
    for (Index row = 0; row < fine.size(); ++row) {
      const Index group = coarsening.group[row];
      fine.group.push_back(group == no_index ? coarse.size() : group);
      fine.mass.push_back(group == no_index ? 0.0 : fine.diagonal[row] / coarse.diagonal[group]);
    }
    coarse.accelerated = coarse.size() > 1 && least_shrinkage * coarse.size() <= last_accelerated;
    if (coarse.accelerated) last_accelerated = coarse.size();
    levels_.push_back(std::move(coarse));
  }
}

LaneMultigrid::Work LaneMultigrid::make_work() const {
  Work work;
  for (const Level& level : levels_) {
    const LargeVector<Row> zero(level.size() + 1);
    work.push_back(level.accelerated ? Vectors{zero, zero, zero, zero}
                                     : Vectors{zero, zero, {}, {}});
  }
  return work;
}

void LaneMultigrid::cycle(Work& work, std::size_t depth, std::span<Row> solution) const {
  const Level& level = levels_[depth];
  LargeVector<Row>& rhs = work[depth].rhs;
  if (level.size() == 0) return;
  Vectors& coarse = work[depth + 1];
  std::ranges::fill(coarse.rhs, Row{});
  descend(level, floats(rhs), floats(solution), floats(coarse.rhs));
  solve_level(work, depth + 1);
  ascend(level, floats(rhs), floats(solution), floats(coarse.solution));
}

// Two steps of flexible conjugate gradients.
void LaneMultigrid::solve_level(Work& work, std::size_t depth) const {
  const Level& level = levels_[depth];
  Vectors& at = work[depth];
  cycle(work, depth, at.solution);
  if (!level.accelerated) return;

  multiply(level, floats(at.solution), floats(at.image));
  const Sums slope = product(level, at.solution, at.rhs);
  const Sums curvature = product(level, at.solution, at.image);
  const auto over_curvature = [&](std::size_t n, double value) {
    return curvature[n] > 0.0 ? value / curvature[n] : 0.0;
  };
  blend(each_lane([&](std::size_t n) { return -over_curvature(n, slope[n]); }), at.image,
        each_lane([](std::size_t) { return 1.0; }), at.rhs);

  cycle(work, depth, at.second);
  const Sums second_slope = product(level, at.second, at.rhs);
  const Sums coupling = product(level, at.second, at.image);
  multiply(level, floats(at.second), floats(at.image));
  const Sums second_curvature = product(level, at.second, at.image);
  const Row second = each_lane([&](std::size_t n) {
    const double rest = second_curvature[n] - over_curvature(n, coupling[n] * coupling[n]);
    return rest > 1e-4 * std::abs(second_curvature[n]) ? second_slope[n] / rest : 0.0;
  });
  blend(second, at.second, each_lane([&](std::size_t n) {
          return over_curvature(n, slope[n] - second[n] * coupling[n]);
        }),
        at.solution);
}

}  // namespace porograph
