#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "train/trainer.hpp"

namespace porograph {

/// All of `porograph train`. The defaults remake the shipped model.
struct TrainingRequest {
  std::filesystem::path output;
  /// Generated reservoirs to train on. If there are none, `reservoirs` are drawn from `suite`, at
  /// each of the sizes in `cells` in turn.
  std::vector<std::filesystem::path> files;
  std::string suite = "id";
  int reservoirs = 400;
  std::vector<int> cells{148, 314, 588};
  int states = 4;  ///< Taken from each reservoir's rollout.

  std::string grouping = "transmissibility";
  /// A model to start from, whose grouping then holds; by default random weights.
  std::filesystem::path start;
  TrainingPlan plan;
  bool resume = false;  ///< From the checkpoint beside `output`, if there is one.
};

struct TrainingReport {
  std::size_t parameters = 0;
  std::size_t training_reservoirs = 0;
  std::size_t validation_reservoirs = 0;
  int first_update = 0;  ///< Above zero if the run was resumed.
  int best_update = 0;
  double validation_loss = 0.0;
  /// Mean relative errors of the raw predictions on the validation reservoirs.
  double pressure_error = 0.0;
  double flux_error = 0.0;
};

/// Trains the paper's network and writes it, with the checkpoints of `fit`. One reservoir in ten is
/// held out for validation.
TrainingReport train_network(const TrainingRequest& request, const Monitor& monitor = {});

}  // namespace porograph
