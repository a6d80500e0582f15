#include "learning/study/learned_runs.hpp"

#include "engine/simulation.hpp"
#include "learning/networks/selector.hpp"

namespace porograph::study {

void score_runs(const std::shared_ptr<const Case>& model, double tolerance,
                const std::shared_ptr<const MultigridNetwork>& network, const Monitor& monitor,
                Scores& scores) {
  const auto run = [&](std::string_view name, const Methods& methods) {
    SimulationOptions options;
    options.settings.tolerance = tolerance;
    options.methods = methods;
    options.monitor.on_progress = monitor.on_progress;
    Simulation simulation(model, options);
    while (!simulation.finished()) simulation.advance();
    double iterations = 0.0;
    for (const StepRecord& step : simulation.steps()) iterations += step.iterations;
    scores.add(name, "iterations", iterations);
    scores.add(name, "seconds", simulation.timings().pressure);
  };
  const auto learned = [&](const Monitor&) { return std::make_unique<LearnedMultigrid>(network); };
  const auto formula = [](const Monitor&) {
    return std::make_unique<LearnedMultigrid>(MultigridNetwork::shipped_formula());
  };
  run("classical", {});
  run("formula", {nullptr, formula});
  run("learned", {nullptr, learned});
  run("auto", {nullptr, nullptr, learned, select_by_time});
}

}  // namespace porograph::study
