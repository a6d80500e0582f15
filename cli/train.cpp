#include <fmt/core.h>

#include <cmath>
#include <memory>

#include "command.hpp"
#include "core/stopwatch.hpp"
#include "learning/train/training.hpp"
#include "terminal.hpp"

namespace porograph::cli {
namespace {

int train(const TrainingRequest& request, const Monitor& monitor) {
  const Stopwatch clock;
  const TrainingReport report = train_network(request, monitor);
  clear_progress();
  if (report.first_update > 0) fmt::print("Resumed after update {}\n", report.first_update);
  fmt::print("Trained the {} network's {} parameters on {} reservoirs in {:.1f} s\n",
             report.network, report.parameters, report.training_reservoirs, clock.seconds());
  fmt::print("Kept update {}: validation loss {:.4f} ({} reservoirs held out)\n",
             report.best_update, report.validation_loss, report.validation_reservoirs);
  if (std::isnan(report.flux_error)) {
    fmt::print("An iteration cuts the error to {:.3f}\n", std::exp(report.validation_loss));
  } else {
    fmt::print("Relative error before any correction: pressure {:.3f}, flux {:.3f}\n",
               report.pressure_error, report.flux_error);
  }
  fmt::print("Model: {}\n", request.output.string());
  return 0;
}

Command describe() {
  const auto request = std::make_shared<TrainingRequest>();
  TrainingPlan& plan = request->plan;
  return {"train",
          "Train or fine-tune a network; an option left at 0 takes that network's default",
          {{"files", &request->files, "Decks or files from `generate`; by default cases are drawn"},
           {"-o,--output", &request->output, "The model file to write", true},
           {"--network", &request->network, "transfer (the default), multigrid, formula or paper"},
           {"--start", &request->start, "A model file to fine-tune, or `shipped`"},
           {"--resume", &request->resume, "Go on from the checkpoint of a stopped run"},
           {"--reservoirs", &request->reservoirs, "How many cases to draw"},
           {"--cells", &request->cells, "Their sizes"},
           {"--states", &request->states, "States to take from each run"},
           {"--updates", &plan.updates, "Optimiser updates"},
           {"--batch", &plan.batch, "States in each update"},
           {"--learning-rate", &plan.learning_rate, "At the start; it falls to zero"},
           {"--seed", &plan.seed, "For cases, starting weights and batches"},
           {"--width", &request->width, "Transfer and multigrid: the size of a layer"},
           {"--members", &request->members, "Transfer: the size of the ensemble"},
           {"--suite", &request->suite, "Paper: the suite to draw reservoirs from"},
           {"--grouping", &request->grouping, "Paper: transmissibility, kmeans or random"}},
          [request](const Monitor& monitor) { return train(*request, monitor); }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
