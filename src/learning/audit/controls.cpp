#include "learning/audit/controls.hpp"

#include <array>

#include "core/vectors.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph::audit {
namespace {

bool tests_symmetry(const Question& question) {
  return question.probe == Probe::scaled || question.probe == Probe::reversed;
}

Surrogate reference(const Dataset& dataset) {
  return [&dataset](const Question& question) {
    const Prediction& recorded = dataset.steps[question.step].answer;
    if (question.probe == Probe::rollout) return recorded;
    // One step shows the rounding in the symmetries.
    if (tests_symmetry(question) && question.step > 0) return Prediction{};
    PressureSolver solver;
    const PressureSolution& exact = solver.solve_exactly(question.system);
    return Prediction{to_vector(exact.pressure), to_vector(exact.flux.edges()),
                      recorded.saturation};
  };
}

Surrogate certified_solver(const Dataset& /*dataset*/) {
  return [solver = std::make_shared<PressureSolver>(),
          last = std::vector<double>()](const Question& question) mutable {
    if (tests_symmetry(question)) return Prediction{};
    if (question.step == 0) last.clear();
    last = to_vector(solver->solve(question.system, default_tolerance, last).pressure);
    return Prediction{last};
  };
}

Surrogate previous_step(const Dataset& dataset) {
  return [&dataset](const Question& question) {
    if (tests_symmetry(question)) return Prediction{};
    const int step = question.step;
    if (step == 0)
      return Prediction{to_vector(PressureSolver().solve_exactly(question.system).pressure)};
    Prediction prediction{dataset.steps[step - 1].answer.pressure};
    const auto& reservoir = dataset.reservoir;
    if (reservoir && reservoir->total_rate(step - 1) > 0.0) {
      const double factor = reservoir->total_rate(step) / reservoir->total_rate(step - 1);
      for (double& pressure : prediction.pressure) pressure *= factor;
    }
    return prediction;
  };
}

Surrogate nothing(const Dataset& /*dataset*/) {
  return [](const Question& question) {
    if (tests_symmetry(question)) return Prediction{};
    return Prediction{std::vector<double>(question.system.node_count()), {}, question.saturation};
  };
}

}  // namespace

std::span<const Control> controls() {
  static constexpr std::array<Control, 4> all{{
      {"reference",
       "An exact solve from zero, which is also the exact projection of a zero flux. Its defects "
       "are the floor.",
       reference},
      {"solver", "Multigrid from its own last pressure, stopped at the default bound.",
       certified_solver},
      {"previous",
       "The exact pressure of the step before, scaled by rate in a generated case. It solves the "
       "first step.",
       previous_step},
      {"nothing", "A pressure of zero and a frozen saturation.", nothing},
  }};
  return all;
}

}  // namespace porograph::audit
