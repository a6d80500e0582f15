#include "numerics/solver/pressure_solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/vectors.hpp"
#include "numerics/solver/conjugate_gradients.hpp"
#include "numerics/solver/multigrid.hpp"

namespace porograph {
namespace {

/// New coefficients in the old hierarchy cost about half of one.
constexpr int iterations_between_updates = 3;
/// A solve on an old tree and hierarchy is given this many, and then starts again with new ones.
constexpr int most_stale_iterations = 60;
constexpr int most_iterations = 2000;
/// The recurrences drift: the residual is taken afresh when the bound has fallen by this much.
constexpr double trusted_fall = 1e-7;
/// The bound follows a step's gain, the root of its fall in squared error. It is not taken while
/// that foretells this many times too much.
constexpr double hopeless = 1.6;
constexpr double most_bound_per_gain = 4.0;
/// Rounding has won after this many fresh residuals that did not halve the bound.
constexpr int most_stalls = 3;
constexpr double rounding_tolerance = 1e-14;

}  // namespace

void validate_tolerance(double tolerance) {
  if (tolerance >= rounding_tolerance && tolerance <= 1.0) return;
  throw InputError(fmt::format("the tolerance is {}; expected a relative bound of {} to 1",
                               tolerance, rounding_tolerance));
}

PressureSolver::PressureSolver(std::unique_ptr<Preconditioner> preconditioner)
    : preconditioner_(preconditioner ? std::move(preconditioner) : std::make_unique<Multigrid>()) {}

const PressureSolution& PressureSolver::solve(const PressureSystem& system, double tolerance,
                                              std::span<const double> proposal,
                                              std::span<const double> flux) {
  prepare(system);
  const auto finite = [](std::span<const double> values) {
    return !values.empty() && std::isfinite(norm(values));
  };
  if (finite(flux) && finite(proposal)) {
    validate_tolerance(tolerance);
    Verdict verdict = certify(system, balancer_, proposal, flux);
    if (verdict.relative_bound <= tolerance) {
      solution_ = {{proposal.begin(), proposal.end()}, std::move(verdict.flux), verdict, 0};
      system.impose_fixed(solution_.pressure);
      return solution_;
    }
  }
  return solve_again(system, tolerance, proposal);
}

const PressureSolution& PressureSolver::solve_again(const PressureSystem& system, double tolerance,
                                                    std::span<const double> proposal) {
  validate_tolerance(tolerance);
  if (graph_ != system.graph || !memory_.tree || !balancer_.floating_roots().empty())
    prepare(system);
  correct(system, tolerance, proposal);
  if (solution_.certificate.relative_bound <= tolerance) return solution_;
  throw ConvergenceError(fmt::format(
      "the relative bound stopped at {:.3g} after {} iterations, above the tolerance of "
      "{:g}; choose a larger tolerance",
      solution_.certificate.relative_bound, solution_.iterations, tolerance));
}

const PressureSolution& PressureSolver::solve_exactly(const PressureSystem& system,
                                                      std::span<const double> proposal) {
  prepare(system);
  correct(system, 10.0 * rounding_tolerance, proposal);
  return solution_;
}

void PressureSolver::keep_only_solution() {
  PressureSolver fresh;
  fresh.solution_ = std::move(solution_);
  *this = std::move(fresh);
}

void PressureSolver::recall(const SolverMemory& memory, const std::shared_ptr<const Graph>& graph) {
  if (graph_ != graph) built_tree_ = built_hierarchy_ = nullptr;
  graph_ = graph;
  memory_ = memory;
  recording_ = true;
  up_to_date_ = false;
}

SolverMemory PressureSolver::memory(const PressureSystem& system) {
  const bool due = memory_.iterations_since_update >= iterations_between_updates;
  if (due || (!memory_.coefficients && !up_to_date_)) {
    memory_.coefficients = built_coefficients_ = nullptr;
    memory_.iterations_since_update = iterations_between_updates;
  } else if (!memory_.coefficients) {
    memory_.coefficients = built_coefficients_ = store(system);
  }
  return memory_;
}

std::shared_ptr<const StoredMatrix> PressureSolver::store(const PressureSystem& system) const {
  if (new_tree_) return memory_.tree;
  auto matrix = recording_ ? StoredMatrix(system) : StoredMatrix();
  matrix.fixed = system.fixed;
  return std::make_shared<const StoredMatrix>(std::move(matrix));
}

void PressureSolver::prepare(const PressureSystem& system) {
  up_to_date_ = new_tree_ = false;
  if (graph_ != system.graph || !memory_.tree || memory_.tree->fixed != system.fixed ||
      memory_.iterations_since_rebuild > preconditioner_->lifetime()) {
    memory_ = {.bound_per_gain = memory_.bound_per_gain};  // The tree may refuse the system.
    built_tree_ = built_hierarchy_ = built_coefficients_ = nullptr;
    balancer_.rebuild(system);
    graph_ = system.graph;
  } else {
    if (built_tree_ != memory_.tree) balancer_.rebuild(memory_.tree->system(graph_));
    built_tree_ = memory_.tree;
    if (balancer_.update(system)) return;
  }
  built_tree_ = memory_.tree = store(system);
  new_tree_ = true;
}

void PressureSolver::prepare_preconditioner(const PressureSystem& system) {
  if (up_to_date_) return;
  const std::span<const Index> roots = balancer_.floating_roots();
  if (!memory_.hierarchy) {
    preconditioner_->rebuild(system, roots);
    built_hierarchy_ = memory_.hierarchy = store(system);
  } else {
    if (built_hierarchy_ != memory_.hierarchy) {
      preconditioner_->rebuild(memory_.hierarchy->system(graph_), roots);
      built_coefficients_ = built_hierarchy_ = memory_.hierarchy;
    }
    if (memory_.iterations_since_update < iterations_between_updates) {
      if (built_coefficients_ == memory_.coefficients) return;
      preconditioner_->update(memory_.coefficients->system(graph_), roots);
      built_coefficients_ = memory_.coefficients;
      return;
    }
    preconditioner_->update(system, roots);
  }
  memory_.coefficients = built_coefficients_ = nullptr;  // They are stored only if they are kept.
  memory_.iterations_since_update = 0;
  up_to_date_ = true;
}

void PressureSolver::pin_floating_compartments(const PressureSystem& system) {
  if (balancer_.floating_roots().empty()) return;
  const auto part = compartments(system.node_count(), system.graph->edges(), system.conductance);
  std::vector<double> shift(part.size());
  for (const Index root : balancer_.floating_roots()) {
    shift[part[root]] = system.datum[root] - solution_.pressure[root];
  }
  for (std::size_t node = 0; node < part.size(); ++node) {
    solution_.pressure[node] += shift[part[node]];
  }
}

void PressureSolver::iterate(const PressureSystem& system, const Certificate& start, double target,
                             int most, std::span<double> residual) {
  LargeVector<double>& pressure = solution_.pressure;
  ConjugateGradients iteration(system.node_count());
  // |F|^2 - 2 q'p falls by just what the squared error does.
  double objective = start.flux_norm * start.flux_norm - 2.0 * dot(system.source, pressure);
  double largest_norm = start.flux_norm + start.bound;
  while (solution_.iterations < most) {
    prepare_preconditioner(system);
    ++memory_.iterations_since_update;
    const double fall = iteration.step(system, *preconditioner_, pressure, residual);
    ++solution_.iterations;
    objective -= fall;
    const double gain = std::sqrt(fall);
    const double goal =
        std::max(target * std::max(largest_norm, system.flux_floor), trusted_fall * start.bound);
    if (gain * memory_.bound_per_gain > hopeless * goal) continue;

    const double bound = std::sqrt(balancer_.energy(residual));
    memory_.bound_per_gain = gain > 0.0 ? std::min(bound / gain, most_bound_per_gain) : 0.0;
    const double norm = std::sqrt(std::max(objective + 2.0 * dot(system.source, pressure), 0.0));
    largest_norm = norm + bound;
    if (!(fall > 0.0) || bound <= trusted_fall * start.bound ||
        relative_bound(bound, norm, system.flux_floor) <= target) {
      return;
    }
  }
}

void PressureSolver::correct(const PressureSystem& system, double tolerance,
                             std::span<const double> proposal) {
  LargeVector<double>& pressure = solution_.pressure;
  if (proposal.empty()) {
    pressure.assign(system.node_count(), 0.0);
  } else if (proposal.data() != pressure.data()) {
    copy(proposal, pressure);
  }
  system.impose_fixed(pressure);
  Field<double> residual(pressure.size());
  solution_.iterations = 0;
  const auto measure = [&] {
    return balancer_.measure(system, pressure, solution_.flux, residual);
  };

  Certificate fresh = measure();
  if (!std::isfinite(fresh.bound + fresh.flux_norm)) {
    std::ranges::fill(pressure, 0.0);
    system.impose_fixed(pressure);
    fresh = measure();
  }
  // Balancing moves the flux norm by at most the bound, so this margin is safe.
  const double target = tolerance / (1.0 + tolerance);
  bool stale = memory_.iterations_since_rebuild > 0;
  for (int stalls = 0; fresh.relative_bound > target && stalls < most_stalls;) {
    iterate(system, fresh, target, stale ? most_stale_iterations : most_iterations, residual);
    const double before = fresh.bound;
    fresh = measure();
    const bool stalled = !(fresh.bound < 0.5 * before);
    if (stale && fresh.relative_bound > target &&
        (stalled || solution_.iterations == most_stale_iterations)) {
      stale = false;
      memory_.tree.reset();
      prepare(system);
      fresh = measure();
    } else if (stalled) {
      ++stalls;
    }
  }
  memory_.iterations_since_rebuild += solution_.iterations;
  solution_.certificate = balancer_.settle(system, pressure, solution_.flux);
  pin_floating_compartments(system);
}

}  // namespace porograph
