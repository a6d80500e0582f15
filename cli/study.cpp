#include "learning/study/study.hpp"

#include <fmt/core.h>

#include <memory>

#include "command.hpp"
#include "core/stopwatch.hpp"
#include "terminal.hpp"

namespace porograph::cli {
namespace {

int study(const StudyRequest& request, const Monitor& monitor) {
  const Stopwatch clock;
  const StudyOutcome outcome = run_study(request, monitor);
  clear_progress();
  for (const std::string& conclusion : outcome.summary) fmt::print("{}\n\n", conclusion);
  fmt::print("{} results in {:.1f} s: {}, {}\n", outcome.results.size(), clock.seconds(),
             (request.output / "results.csv").string(), (request.output / "report.html").string());
  return 0;
}

Command describe() {
  const auto request = std::make_shared<StudyRequest>();
  return {"study",
          "Rerun the paper's experiments, or test the learned methods",
          {{"name", &request->name, "One of " + study_names(), true},
           {"decks", &request->decks, "For `learned`: decks to test on as well"},
           {"-o,--output", &request->output, "The folder for results.csv and report.html", true},
           {"--seed", &request->seed, "For every reservoir and model"},
           {"--reservoirs", &request->reservoirs, "Held out in each suite, and at each size"},
           {"--steps", &request->steps, "Time steps in a rollout"},
           {"--replicates", &request->replicates, "Bootstrap replicates"},
           {"--training-reservoirs", &request->training_reservoirs, "For each model"},
           {"--training-seeds", &request->training_seeds, "Models of each kind"},
           {"--updates", &request->updates, "Optimiser updates for each model"},
           {"--scale-seeds", &request->scale_seeds, "Pairs of models in `scale`"},
           {"--scale-updates", &request->scale_updates, "Updates for each model in `scale`"},
           {"--sizes", &request->sizes, "Test meshes of `scale` and `hierarchy`, in nodes"},
           {"--connectivity-reservoirs", &request->connectivity_reservoirs,
            "Half moderately and half strongly heterogeneous"},
           {"--tolerances", &request->tolerances, "Residuals at which `selector` stops"},
           {"--model", &request->models, "For `learned`: models in place of the shipped ones"},
           {"--large-cells", &request->large_cells, "For `learned`: the size of its large cases"}},
          [request](const Monitor& monitor) { return study(*request, monitor); }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
