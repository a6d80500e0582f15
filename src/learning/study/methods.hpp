#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "learning/study/laboratory.hpp"
#include "numerics/solver/conjugate_gradients.hpp"
#include "numerics/solver/pressure_solver.hpp"

// The steps that several of the paper's experiments share.
namespace porograph::study {

/// Conjugate gradients as the paper stops them: by a count, or on the residual of its eq. 6.
class Correction {
 public:
  /// Keeps a view of `system` and `preconditioner`.
  Correction(const PressureSystem& system, Preconditioner& preconditioner,
             std::span<const double> start);

  /// Each goes on from where the last stopped.
  Correction& until_count(int iterations);
  Correction& until_residual(double tolerance);

  const std::vector<double>& pressure() const { return pressure_; }
  int iterations() const { return iterations_; }

 private:
  bool step();

  const PressureSystem& system_;
  Preconditioner& preconditioner_;
  ConjugateGradients method_;
  std::vector<double> pressure_, residual_;
  int iterations_ = 0;
};

/// The paper's eq. 5. `solver` keeps its set-up from one call to the next.
const PressureSolution& project(PressureSolver& solver, const PressureSystem& system,
                                std::span<const double> raw);

Proposal predict(Proposer& proposer, const ReservoirStep& step);

/// `values` from step `from`, scaled to the total rate of step `to`.
std::vector<double> rate_scaled(std::vector<double> values, const Reservoir& reservoir, int from,
                                int to);

/// About `count` steps, evenly spread, the first excepted.
std::vector<int> sampled_steps(const Subject& subject, int count);

/// Adds a model's one-step errors in pressure, raw flux and projected flux on some states.
void score_states(const Model& model, const Subject& subject, std::span<const int> steps,
                  std::string_view method, Scores& scores);

/// The cases of the sizes that a request names.
Names size_names(const StudyRequest& request);

}  // namespace porograph::study
