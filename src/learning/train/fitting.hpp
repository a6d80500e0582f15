#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "core/monitor.hpp"
#include "learning/nn/tensor_file.hpp"
#include "learning/train/trainer.hpp"

// Training from start to model file, for any model: progress, checkpoints and resuming.
namespace porograph {

struct Fit {
  int first_update = 0;  ///< Above zero if the run was resumed.
  int best_update = 0;
  double validation_loss = 0.0;
};

/// Throws unless a model can be written to `output` without replacing one of `inputs`.
void check_output(const std::filesystem::path& output,
                  std::span<const std::filesystem::path> inputs);

/// Trains `parameters` and writes `to_tensors()`, which must store them under their own names, to
/// `output`. A checkpoint, `output` with ".checkpoint" added, is written every 10 s and when the
/// monitor stops the work, and removed at the end. It is resumed only by a run of the same kind of
/// model, plan and `description`, which should tell the data and the model's design apart.
Fit fit(nn::Parameters& parameters, TrainingTask task, const TrainingPlan& plan,
        FunctionRef<nn::TensorFile()> to_tensors, const std::string& description,
        const std::filesystem::path& output, bool resume, const Monitor& monitor);

}  // namespace porograph
