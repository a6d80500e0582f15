#include "learning/study/methods.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/vectors.hpp"
#include "learning/train/metrics.hpp"
#include "numerics/solver/projection.hpp"

namespace porograph::study {

Correction::Correction(const PressureSystem& system, Preconditioner& preconditioner,
                       std::span<const double> start)
    : system_(system),
      preconditioner_(preconditioner),
      method_(system.node_count()),
      pressure_(start.begin(), start.end()),
      residual_(system.node_count()) {
  pressure_.resize(system.node_count());
  system.impose_fixed(pressure_);
  std::vector<double> flux(system.edge_count());
  system.darcy(pressure_, flux, residual_);
}

bool Correction::step() {
  ++iterations_;
  return method_.step(system_, preconditioner_, pressure_, residual_) > 0.0;
}

Correction& Correction::until_count(int iterations) {
  while (iterations_ < iterations && step()) continue;
  return *this;
}

// The paper's fixed pressures are zero, so the right-hand side is the source.
Correction& Correction::until_residual(double tolerance) {
  const double target = tolerance * norm(system_.source);
  while (norm(residual_) > target && step()) continue;
  return *this;
}

const PressureSolution& project(PressureSolver& solver, const PressureSystem& system,
                                std::span<const double> raw) {
  return solver.solve_exactly(projection_system(system, raw));
}

Proposal predict(Proposer& proposer, const ReservoirStep& step) {
  Proposal proposal;
  proposal.pressure.resize(step.system.node_count());
  proposer.propose(step, proposal);
  return proposal;
}

std::vector<double> rate_scaled(std::vector<double> values, const Reservoir& reservoir, int from,
                                int to) {
  const double factor = reservoir.total_rate(to) / reservoir.total_rate(from);
  for (double& value : values) value *= factor;
  return values;
}

std::vector<int> sampled_steps(const Subject& subject, int count) {
  const int last = subject.reservoir.step_count() - 1;
  std::vector<int> steps(std::min(count, last));
  for (int i = 0; i < std::ssize(steps); ++i) {
    steps[i] = 1 + (2 * i + 1) * last / (2 * static_cast<int>(steps.size()));
  }
  return steps;
}

void score_states(const Model& model, const Subject& subject, std::span<const int> steps,
                  std::string_view method, Scores& scores) {
  NetworkProposer network(model);
  PressureSolver solver;
  for (const int step : steps) {
    const Snapshot& exact = subject.reference.steps[step];
    const Proposal guess = predict(network, exact.step(subject.reservoir.grid));
    scores.add(method, "pressure_error", relative_error(guess.pressure, exact.pressure));
    scores.add(method, "raw_flux_error", relative_error(guess.flux, exact.flux));
    scores.add(method, "flux_error",
               relative_error(project(solver, exact.system, guess.flux).flux.edges(), exact.flux));
  }
}

Names size_names(const StudyRequest& request) {
  Names names;
  for (const int cells : request.sizes) names.push_back(fmt::format("{} nodes", cells));
  return names;
}

}  // namespace porograph::study
