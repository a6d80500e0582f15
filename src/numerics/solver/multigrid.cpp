#include "numerics/solver/multigrid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"

#include "core/vectors.hpp"
#include "numerics/solver/coarser_level.hpp"
#include "numerics/solver/slices.hpp"

namespace porograph {
namespace {

constexpr Index coarsest_size = 40;

/// Piecewise constants make a coarse level too stiff; a plain cycle makes up for that.
constexpr float overcorrection = 1.4F;
/// A level takes two steps only if it is this many times smaller than the last that did.
constexpr double least_shrinkage = 3.0;
/// Below a hundredth of the nodes, every other level will do.
constexpr double deep_shrinkage = 9.0;
constexpr Index smallest_accelerated = 200;

/// Fixed nodes are all anchor. Storage does not count: it changes with the time step, and the
/// groups must outlast that.
LargeVector<double> anchors(const PressureSystem& system) {
  LargeVector<double> anchor(system.node_count());
  for (const Index node : system.fixed) anchor[node] = HUGE_VAL;
  return anchor;
}

}  // namespace

Multigrid::Stage::Stage(MultigridLevel laid_out)
    : level(std::move(laid_out)), rhs(level.row_count()), solution(level.row_count()) {}

void Multigrid::rebuild(const PressureSystem& system, std::span<const Index> floating_roots) {
  stages_.clear();
  unit_ = 0.0;
  for (const double value : system.conductance) unit_ = std::max(unit_, value);
  if (unit_ == 0.0) unit_ = 1.0;

  std::span<const Edge> edges = system.graph->edges();
  std::span<const double> weight = system.conductance;
  LargeVector<double> anchor = anchors(system);
  LargeVector<double> coarse_weight;
  std::span<const Edge> finer_edges;
  Coarsening finer, coarsening;
  Adjacency adjacency(*system.graph);
  double last_accelerated = system.node_count();

  // A level's rows are laid out while the next level is found.
  const auto lay_out = [&] {
    const bool finest = stages_.empty();
    Stage& stage = stages_.emplace_back(
        MultigridLevel(adjacency, edges, finest ? system.fixed : std::span<const Index>()));
    if (finest) return;
    stages_[stages_.size() - 2].level.connect(finer_edges, coarsening, stage.level);
    const Index size = adjacency.node_count();
    const double shrinkage = 100.0 * size < system.node_count() ? deep_shrinkage : least_shrinkage;
    stage.accelerated = size >= smallest_accelerated && shrinkage * size <= last_accelerated;
    if (!stage.accelerated) return;
    last_accelerated = size;
    stage.halfway = stage.second_solution = stage.rhs;
  };
  while (adjacency.node_count() > coarsest_size) {
    Coarsening next;
    const auto find_next = [&] {
      next = coarser_level(adjacency, edges, weight, anchor);
      weight = coarse_weight = next.sum_over_edges(weight);
    };
    at_once(find_next, lay_out);
    adjacency = Adjacency(next.group_count, next.edges);
    finer = std::exchange(coarsening, std::move(next));
    finer_edges = std::exchange(edges, coarsening.edges);
  }
  lay_out();
  coarsest_edges_.assign(edges.begin(), edges.end());
  release_freed_memory(system.node_count());
  update(system, floating_roots);
}

void Multigrid::update(const PressureSystem& system, std::span<const Index> floating_roots) {
  MultigridLevel& finest = stages_.front().level;
  finest.take_system(system, floating_roots, unit_);
  const auto sum_down = [&] {
    for (std::size_t depth = 1; depth < stages_.size(); ++depth)
      stages_[depth - 1].level.sum_into(stages_[depth].level);
  };
  at_once(sum_down, [&] { finest.load(); });
  for (std::size_t depth = 1; depth < stages_.size(); ++depth) {
    stages_[depth - 1].level.load_coarse(stages_[depth].level);
  }
  const MultigridLevel& last = stages_.back().level;
  coarsest_.factor(coarsest_edges_, last.weight, last.row_of_node, last.anchor);
}

void Multigrid::solve_coarsest(const float* rhs, float* solution) {
  const MultigridLevel& level = stages_.back().level;
  for (Index row = 0; row < level.row_count(); ++row)
    solution[row] = level.diagonal[row] * rhs[row];
  coarsest_.solve(level.row_of_node, solution);
}

void Multigrid::finish_cycle(std::size_t depth, float* halfway, float* solution) {
  MultigridLevel& level = stages_[depth].level;
  level.restrict_residual(stages_[depth + 1].rhs.data());
  const float scale = solve_stage(depth + 1);
  level.ascend(stages_[depth + 1].solution.data(), scale, halfway, solution);
}

float Multigrid::solve_stage(std::size_t depth) {
  auto& [level, accelerated, rhs, first, halfway, second] = stages_[depth];
  if (depth + 1 == stages_.size()) {
    solve_coarsest(rhs.data(), first.data());
    return overcorrection;
  }
  level.sweep_forwards(rhs.data());
  finish_cycle(depth, accelerated ? halfway.data() : first.data(), first.data());
  if (!accelerated) return overcorrection;

  const auto [slope, curvature, ignored] = level.products(halfway.data(), first.data(), rhs.data());
  if (!(curvature > 0.0 && slope > 0.0)) return 1.0F;
  const double length = slope / curvature;
  level.sweep_remainder(rhs.data(), static_cast<float>(length));

  finish_cycle(depth, halfway.data(), second.data());
  const auto [second_slope, second_curvature, with_rhs] =
      level.products(halfway.data(), second.data(), rhs.data());
  const double coupling = (with_rhs - second_slope) / length;
  const double new_curvature = second_curvature - coupling * coupling / curvature;
  if (!(new_curvature > 1e-4 * std::abs(second_curvature))) return static_cast<float>(length);
  const double second_length = second_slope / new_curvature;
  blend(static_cast<float>(length - second_length * coupling / curvature), first.data(),
        static_cast<float>(second_length), second.data(), first);
  return 1.0F;
}

void Multigrid::apply(std::span<const double> residual, std::span<double> correction) {
  Stage& finest = stages_.front();
  const MultigridLevel& level = finest.level;
  // The residual is brought to unit length, which keeps single precision in range.
  const double length = std::max(norm(residual), 1e-150);
  const double scale = 1.0 / length;
  const double inverse_scale = length / unit_;
  vector_each(level.row_count(), [&](Index row) {
    const double value = residual[std::max(level.node_of_row[row], 0)];
    finest.rhs[row] = static_cast<float>(scale * value * level.inverse_diagonal[row]);
  });
  solve_stage(0);
  level.spread(finest.solution.data(), inverse_scale, correction);
}

}  // namespace porograph
