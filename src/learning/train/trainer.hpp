#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "learning/nn/optimiser.hpp"

namespace porograph {

struct TrainingPlan {
  int updates = 3000;
  int batch = 8;
  double learning_rate = 1.2e-3;
  /// Whether the rate falls to zero along a cosine. The paper keeps it constant.
  bool anneal = true;
  int validations = 20;  ///< Evenly spread; the last follows the last update.
  std::uint64_t seed = 1;

  /// Throws InputError.
  void validate() const;
};

/// What to learn, for any model.
struct TrainingTask {
  std::size_t examples = 0;
  /// The loss of one example. Adds its gradient to the buffer.
  std::function<double(std::size_t, nn::Tape&, std::span<float>)> loss;
  std::size_t validation_examples = 0;
  std::function<double(std::size_t, nn::Tape&)> validation_loss;
  /// The examples of an update; by default drawn at random.
  std::function<std::vector<std::size_t>(int update, Random&)> choose{};
};

/// AdamW, keeping the weights with the least validation loss. A run that is stored and loaded ends
/// with the same bits as one that was never stopped, on any threads.
class Trainer {
 public:
  /// Keeps a view of `parameters`, which `task` must read.
  Trainer(nn::Parameters& parameters, TrainingTask task, TrainingPlan plan);

  int updates() const { return optimiser_.steps(); }
  bool finished() const { return updates() >= plan_.updates; }
  /// One update. After the last, the parameters are the best that validation saw.
  void update();

  double best_loss() const { return best_loss_; }
  int best_update() const { return best_update_; }

  /// For checkpoints: all but the parameters themselves.
  void store(nn::TensorFile& file) const;
  void load(const nn::TensorFile& file);

 private:
  void validate();

  nn::Parameters* parameters_;
  TrainingTask task_;
  TrainingPlan plan_;
  nn::AdamW optimiser_;
  nn::Batch batch_;
  nn::Floats best_;
  double best_loss_ = HUGE_VAL;
  int best_update_ = 0;
};

}  // namespace porograph
