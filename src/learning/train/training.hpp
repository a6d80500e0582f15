#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/monitor.hpp"
#include "learning/train/trainer.hpp"

namespace porograph {

/// As a `start`: the model of that kind that is built into the program.
inline constexpr std::string_view built_in_model = "shipped";

/// All of `porograph train`. What is zero or empty takes the network's own default, and with no
/// files those remake the shipped model.
struct TrainingRequest {
  std::filesystem::path output;
  /// "transfer", "multigrid", its control "formula", or "paper". By default that of `start`; else
  /// the paper's if a `suite` or `grouping` is given; else the transfer network.
  std::string network;
  /// Decks or generated reservoirs to train on; the paper's network takes only the latter. If there
  /// are none, `reservoirs` are drawn, at the sizes in `cells`.
  std::vector<std::filesystem::path> files;
  int reservoirs = 0;
  std::vector<int> cells;
  int states = 4;  ///< Taken from each file's run, and from each of the paper's rollouts.

  std::string suite, grouping;  ///< For the paper's network.
  int width = 0;                ///< For the transfer and multigrid networks.
  int members = 0;              ///< For the transfer network.

  /// A model to start from, whose design then holds; by default random weights.
  std::filesystem::path start;
  TrainingPlan plan{.updates = 0, .batch = 0, .learning_rate = 0.0, .validations = 0};
  bool resume = false;  ///< From the checkpoint beside `output`, if there is one.
};

struct TrainingReport {
  std::size_t parameters = 0;
  std::size_t training_reservoirs = 0;
  std::size_t validation_reservoirs = 0;
  int first_update = 0;  ///< Above zero if the run was resumed.
  int best_update = 0;
  double validation_loss = 0.0;
  /// Mean relative errors of the raw predictions on the validation reservoirs; NaN for a multigrid.
  double pressure_error = 0.0;
  double flux_error = 0.0;
  std::string network{};
};

/// Trains a network and writes it. One reservoir in ten is held out for validation. A checkpoint,
/// `output` with ".checkpoint" added, is written every 10 s and when the monitor stops the work,
/// and removed at the end.
TrainingReport train_network(const TrainingRequest& request, const Monitor& monitor = {});

}  // namespace porograph
