#include "learning/networks/learned_cycle.hpp"

#include <algorithm>
#include <utility>

#include "core/simd.hpp"
#include "core/vectors.hpp"
#include "numerics/solver/slices.hpp"

namespace porograph {
namespace {

constexpr Index lanes = SlicedMatrix::lanes;
constexpr Index smallest_repeated = 600;

struct Entries {
  std::vector<Index> row, column;
  std::vector<float> value;
};

SlicedMatrix sliced(Index rows, std::span<const Index> row, std::span<const Index> column,
                    std::span<const float> value_then_zero) {
  std::vector<Index> length(rows);
  for (const Index at : row) ++length[at];
  const auto count = static_cast<Index>(row.size());
  SlicedMatrix matrix(length, count);
  for (Index k = count - 1; k >= 0; --k) matrix.set(row[k], --length[row[k]], column[k], k);
  std::vector<float> sums(rows);
  matrix.load(value_then_zero.data(), sums.data(), 0, matrix.slice_count());
  return matrix;
}

POROGRAPH_KERNEL void scale_kernel(const float* factor, float* values, Index begin, Index end) {
  for (Index row = begin; row < end; ++row) values[row] *= factor[row];
}

POROGRAPH_KERNEL void add_kernel(const float* x, float* sum, Index begin, Index end) {
  for (Index row = begin; row < end; ++row) sum[row] += x[row];
}

/// Moves `x`, times `scale`, to the right-hand side and its residual, and leaves zero.
POROGRAPH_KERNEL void start_kernel(const float* scale, float* x, float* rhs, float* residual,
                                   Index begin, Index end) {
#pragma omp simd
  for (Index row = begin; row < end; ++row) {
    rhs[row] = residual[row] = scale[row] * x[row];
    x[row] = 0.0F;
  }
}

/// Takes a step of `relaxation` times `rest`, and leaves in `rest` what it has not taken.
POROGRAPH_KERNEL void step_kernel(const float* relaxation, float* rest, float* step, float* x,
                                  Index begin, Index end) {
#pragma omp simd
  for (Index row = begin; row < end; ++row) {
    step[row] = relaxation[row] * rest[row];
    rest[row] -= step[row];
    x[row] += step[row];
  }
}

POROGRAPH_KERNEL void relax_kernel(const float* relaxation, const float* target, float* x,
                                   Index begin, Index end) {
  for (Index row = begin; row < end; ++row) x[row] += relaxation[row] * (target[row] - x[row]);
}

}  // namespace

LearnedCycle::Level::Level(const Hierarchy::Level& graph, std::span<const Index> fixed)
    : MultigridLevel(graph.adjacency, graph.edges, fixed), values(row_count()), rhs_(row_count()) {}

void LearnedCycle::Level::set_weights(const Hierarchy::Level& graph, const LevelWeights& weights,
                                      const Level& coarse) {
  connect(graph.edges, graph.coarsening, coarse);
  set_interpolation(graph, weights, coarse);
  for (const std::vector<float>& by_node : weights.relaxation) {
    std::vector<float>& by_row = relaxation_.emplace_back(row_count(), 1.0F);
    for (Index row = 0; row < upper_rows_; ++row) {
      if (has_upper_[row] != 0) by_row[row] = by_node[node_of_row[row]];
    }
  }
  edge_factor_ = weights.edge_factor;
  anchor_factor_.assign(coarse.row_count(), 1.0F);
  for (std::size_t group = 0; group < weights.anchor_factor.size(); ++group) {
    anchor_factor_[coarse.row_of_node[group]] = weights.anchor_factor[group];
  }
}

// A row with no upper part has no residual, and the backward sweep overwrites it: it needs none.
void LearnedCycle::Level::set_interpolation(const Hierarchy::Level& graph,
                                            const LevelWeights& weights, const Level& coarse) {
  Entries entries;
  const auto add = [&](Index node, Index group, float value) {
    if (group == no_index || has_upper_[row_of_node[node]] == 0) return;
    entries.row.push_back(row_of_node[node]);
    entries.column.push_back(coarse.row_of_node[group]);
    entries.value.push_back(value);
  };
  for (Index node = 0; node < graph.node_count(); ++node) {
    add(node, graph.coarsening.group[node], weights.own[node]);
  }
  for (std::size_t k = 0; k < weights.share.size(); ++k) {
    add(weights.node[k], weights.group[k], weights.share[k]);
  }
  entries.value.push_back(0.0F);
  interpolation_ = sliced(upper_rows_, entries.row, entries.column, entries.value);
  restriction_ = sliced(coarse.row_count(), entries.column, entries.row, entries.value);
}

void LearnedCycle::Level::pass_down(Level& coarse) {
  sum_into(coarse);
  scale_kernel(edge_factor_.data(), coarse.weight.data(), 0,
               static_cast<Index>(edge_factor_.size()));
  scale_kernel(anchor_factor_.data(), coarse.anchor.data(), 0, coarse.row_count());
}

// `correction_` holds the residual, and `smoothed_` the step of the sweep at hand.
void LearnedCycle::Level::sweep_down(Level& coarse) {
  for_slices(0, row_count() / lanes, [&](Index begin, Index end) {
    start_kernel(inverse_diagonal.data(), values.data(), rhs_.data(), correction_.data(),
                 begin * lanes, end * lanes);
  });
  for (const std::vector<float>& relaxation : relaxation_) {
    for (std::size_t colour = 0; colour + 1 < colour_start_.size(); ++colour) {
      for_slices(colour_start_[colour], colour_start_[colour + 1], [&](Index begin, Index end) {
        if (colour > 0)
          lower_.multiply(smoothed_.data(), correction_.data(), correction_.data(), begin, end);
        step_kernel(relaxation.data(), correction_.data(), smoothed_.data(), values.data(),
                    begin * lanes, end * lanes);
      });
    }
    multiply(upper_, smoothed_.data(), correction_.data(), correction_.data(), 0,
             upper_rows_ / lanes);
  }
  scale_kernel(diagonal.data(), correction_.data(), 0, upper_rows_);
  multiply(restriction_, correction_.data(), nullptr, coarse.values.data(), 0,
           restriction_.slice_count());
}

void LearnedCycle::Level::sweep_up(const Level& coarse) {
  multiply(interpolation_, coarse.values.data(), values.data(), values.data(), 0,
           upper_rows_ / lanes);
  for (auto relaxation = relaxation_.rbegin(); relaxation != relaxation_.rend(); ++relaxation) {
    for (std::size_t colour = colour_start_.size() - 1; colour > 0; --colour) {
      for_slices(colour_start_[colour - 1], colour_start_[colour], [&](Index begin, Index end) {
        gather_neighbours(values.data(), correction_.data(), begin, end);
        relax_kernel(relaxation->data(), correction_.data(), values.data(), begin * lanes,
                     end * lanes);
      });
    }
  }
}

void LearnedCycle::Level::gather_neighbours(const float* x, float* sum, Index begin,
                                            Index end) const {
  const float* base = rhs_.data();
  if (end > colour_start_[1]) lower_.multiply(x, std::exchange(base, sum), sum, begin, end);
  if (begin * lanes < upper_rows_ || base != sum) upper_.multiply(x, base, sum, begin, end);
}

void LearnedCycle::Level::keep_and_take_residual() {
  kept_.resize(values.size());
  add_kernel(values.data(), kept_.data(), 0, row_count());
  for_slices(0, row_count() / lanes, [&](Index begin, Index end) {
    gather_neighbours(values.data(), correction_.data(), begin, end);
  });
  for (Index row = 0; row < row_count(); ++row)
    values[row] = diagonal[row] * (correction_[row] - values[row]);
}

void LearnedCycle::Level::add_kept() {
  add_kernel(kept_.data(), values.data(), 0, static_cast<Index>(kept_.size()));
  kept_.clear();
}

LearnedCycle::LearnedCycle(const Hierarchy& hierarchy) : unit_(hierarchy.unit) {
  levels_.emplace_back(hierarchy.levels.front(), hierarchy.fixed);
}

void LearnedCycle::add_level(const Hierarchy& hierarchy, const LevelWeights& weights) {
  const std::size_t depth = levels_.size();
  const Hierarchy::Level& graph = hierarchy.levels[depth];
  levels_.emplace_back(graph, std::span<const Index>());
  levels_[depth - 1].set_weights(hierarchy.levels[depth - 1], weights, levels_[depth]);
  coarsest_edges_.assign(graph.edges.begin(), graph.edges.end());
}

void LearnedCycle::update(const PressureSystem& system, std::span<const Index> floating_roots) {
  levels_.front().take_system(system, floating_roots, unit_);
  levels_.front().load();
  for (std::size_t depth = 1; depth < levels_.size(); ++depth) {
    levels_[depth - 1].pass_down(levels_[depth]);
    levels_[depth].load();
  }
  const Level& last = levels_.back();
  coarsest_.factor(coarsest_edges_, last.weight, last.row_of_node, last.anchor);
}

// Errors of scale compound from level to level, and repeating a small level stops that. Three
// cycles of B make B (3 - 3 A B + (A B)^2), which is positive definite if B is; two might not be.
int LearnedCycle::visits(std::size_t depth) const {
  const bool repeated =
      depth >= 3 && depth % 2 == 1 && levels_[depth].row_count() >= smallest_repeated;
  return repeated && depth + 1 < levels_.size() ? 3 : 1;
}

void LearnedCycle::cycle(std::size_t depth) {
  Level& level = levels_[depth];
  if (depth + 1 == levels_.size()) return coarsest_.solve(level.row_of_node, level.values.data());
  const int count = visits(depth);
  for (int visit = 0; visit < count; ++visit) {
    if (visit > 0) level.keep_and_take_residual();
    level.sweep_down(levels_[depth + 1]);
    cycle(depth + 1);
    level.sweep_up(levels_[depth + 1]);
  }
  level.add_kept();
}

void LearnedCycle::apply(std::span<const double> residual, std::span<double> correction) {
  Level& finest = levels_.front();
  // The residual is brought to unit length, which keeps single precision in range.
  const double length = std::max(norm(residual), 1e-150);
  const double scale = 1.0 / length;
  parallel_each(finest.row_count(), [&](Index row) {
    finest.values[row] = static_cast<float>(scale * residual[std::max(finest.node_of_row[row], 0)]);
  });
  std::fill_n(finest.values.begin(), lanes, 0.0F);
  cycle(0);
  finest.spread(finest.values.data(), length / unit_, correction);
}

}  // namespace porograph
