#include <fmt/core.h>

#include <memory>

#include "command.hpp"
#include "core/stopwatch.hpp"
#include "terminal.hpp"
#include "train/training.hpp"

namespace porograph::cli {
namespace {

int train(const TrainingRequest& request, const Monitor& monitor) {
  const Stopwatch clock;
  const TrainingReport report = train_network(request, monitor);
  clear_progress();
  if (report.first_update > 0) fmt::print("Resumed after update {}\n", report.first_update);
  fmt::print("Trained {} parameters on {} reservoirs in {:.1f} s\n", report.parameters,
             report.training_reservoirs, clock.seconds());
  fmt::print("Kept update {}: validation loss {:.4f} ({} reservoirs held out)\n",
             report.best_update, report.validation_loss, report.validation_reservoirs);
  fmt::print("Relative error before any correction: pressure {:.3f}, flux {:.3f}\n",
             report.pressure_error, report.flux_error);
  fmt::print("Model: {}\n", request.output.string());
  return 0;
}

Command describe() {
  const auto request = std::make_shared<TrainingRequest>();
  TrainingPlan& plan = request->plan;
  return {"train",
          "Train the paper's graph network",
          {{"files", &request->files, "Files from `generate`; by default reservoirs are drawn"},
           {"-o,--output", &request->output, "The model file to write", true},
           {"--suite", &request->suite, "The suite to draw reservoirs from"},
           {"--reservoirs", &request->reservoirs, "How many to draw"},
           {"--cells", &request->cells, "Their sizes, taken in turn"},
           {"--states", &request->states, "States to take from each reservoir"},
           {"--updates", &plan.updates, "Optimiser updates"},
           {"--batch", &plan.batch, "States in each update"},
           {"--learning-rate", &plan.learning_rate, "At the start; it falls to zero"},
           {"--seed", &plan.seed, "For reservoirs, starting weights and batches"},
           {"--grouping", &request->grouping, "Coarse graph: transmissibility, kmeans or random"},
           {"--start", &request->start, "A model to fine-tune"},
           {"--resume", &request->resume, "Go on from the checkpoint of a stopped run"}},
          [request](const Monitor& monitor) { return train(*request, monitor); }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
