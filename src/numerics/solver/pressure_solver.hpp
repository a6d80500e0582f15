#pragma once

#include <memory>
#include <span>
#include <vector>

#include "numerics/certificate/balancer.hpp"
#include "numerics/certificate/certificate.hpp"
#include "numerics/solver/preconditioner.hpp"
#include "numerics/solver/solver_memory.hpp"

namespace porograph {

inline constexpr double default_tolerance = 0.01;

/// Throws InputError unless a tolerance can be met and means something.
void validate_tolerance(double tolerance);

struct PressureSolution {
  LargeVector<double> pressure;
  BalancedFlux flux;
  Certificate certificate;
  int iterations = 0;  ///< Multigrid cycles.
};

/// Balances, certifies and corrects a proposal until its relative bound meets a tolerance. Between
/// solves on one graph it keeps the tree and the hierarchy for as long as they pay.
class PressureSolver {
 public:
  /// With the classical multigrid, unless another preconditioner is given.
  explicit PressureSolver(std::unique_ptr<Preconditioner> preconditioner = nullptr);

  /// Starts from `proposal`, or from zero if that is empty. The result lasts until the next solve.
  /// A proposed `flux` is balanced and kept if that meets the tolerance with no correction.
  /// Throws ConvergenceError if rounding keeps the bound above `tolerance`.
  const PressureSolution& solve(const PressureSystem& system, double tolerance,
                                std::span<const double> proposal = {},
                                std::span<const double> flux = {});

  /// The same for a system that differs from the last only in source, drive and datum.
  const PressureSolution& solve_again(const PressureSystem& system, double tolerance,
                                      std::span<const double> proposal = {});

  /// As near to the exact solution as rounding allows; never fails for that reason.
  const PressureSolution& solve_exactly(const PressureSystem& system,
                                        std::span<const double> proposal = {});

  const PressureSolution& solution() const { return solution_; }
  /// The tree of the last solve.
  Balancer& balancer() { return balancer_; }

  /// Goes on from where the solver that left `memory` was, on systems with that graph. What it has
  /// built already it does not build again. Exact for matrices that single precision can hold.
  void recall(const SolverMemory& memory, const std::shared_ptr<const Graph>& graph);
  /// For `recall`, which must have been called before the solves. `system` is that of the last.
  SolverMemory memory(const PressureSystem& system);

  /// Frees all else, the preconditioner too.
  void keep_only_solution();

 private:
  std::shared_ptr<const StoredMatrix> store(const PressureSystem& system) const;
  void prepare(const PressureSystem& system);
  void prepare_preconditioner(const PressureSystem& system);
  void pin_floating_compartments(const PressureSystem& system);
  /// Until the recurrences say that the relative bound is `target`, or can no longer be trusted, or
  /// the solve has taken `most` iterations.
  void iterate(const PressureSystem& system, const Certificate& start, double target, int most,
               std::span<double> residual);
  void correct(const PressureSystem& system, double tolerance, std::span<const double> proposal);

  std::unique_ptr<Preconditioner> preconditioner_;
  Balancer balancer_;

  PressureSolution solution_;

  std::shared_ptr<const Graph> graph_;
  SolverMemory memory_;
  /// What the balancer and the preconditioner hold, which `recall` may leave behind `memory_`.
  std::shared_ptr<const StoredMatrix> built_tree_, built_hierarchy_, built_coefficients_;
  bool recording_ = false;   ///< Otherwise the stored matrices are mere tokens.
  bool new_tree_ = false;    ///< Whether the tree is from the present system,
  bool up_to_date_ = false;  ///< and whether the preconditioner's coefficients are.
};

}  // namespace porograph
