#include "study/learned_runs.hpp"

#include "engine/simulation.hpp"
#include "proposal/classical.hpp"
#include "proposal/selector.hpp"

namespace porograph::study {

void score_runs(const std::shared_ptr<const Case>& model, double tolerance,
                const std::shared_ptr<const MultigridNetwork>& network, const Monitor& monitor,
                Scores& scores) {
  const auto run = [&](std::string_view name, const Methods& methods) {
    SimulationOptions options;
    options.tolerance = tolerance;
    options.proposer = methods.proposer;
    options.make_preconditioner = methods.make_preconditioner;
    options.monitor.on_progress = monitor.on_progress;
    Simulation simulation(model, options);
    while (!simulation.finished()) simulation.advance();
    double iterations = 0.0;
    for (const StepRecord& step : simulation.steps()) iterations += step.iterations;
    scores.add(name, "iterations", iterations);
    scores.add(name, "seconds", simulation.timings().pressure);
  };
  const auto learned = [&] { return std::make_unique<LearnedMultigrid>(network); };
  const auto formula = [] {
    return std::make_unique<LearnedMultigrid>(MultigridNetwork::shipped_formula());
  };
  run("classical", {});
  run("formula", {nullptr, formula});
  run("learned", {nullptr, learned});
  run("auto", select_by_time(std::make_shared<HistoryProposer>(), learned));
}

}  // namespace porograph::study
