#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "learning/nn/parameters.hpp"
#include "learning/nn/tape.hpp"

namespace porograph::nn {

/// Adam with decoupled weight decay and a cap on the gradient's norm, as PyTorch defines them.
class AdamW {
 public:
  struct Settings {
    double weight_decay = 2e-6;
    double gradient_cap = 1.0;
  };

  AdamW(const Parameters& parameters, Settings settings);

  /// Throws ConvergenceError, and changes nothing, if the gradient is not finite.
  void step(Parameters& parameters, std::span<const float> gradient, double learning_rate);
  int steps() const { return steps_; }

  /// For checkpoints.
  void store(TensorFile& file, const Parameters& parameters) const;
  void load(const TensorFile& file, const Parameters& parameters);

 private:
  Settings settings_;
  Floats mean_, square_;
  int steps_ = 0;
};

/// The mean loss and gradient of a batch, with its samples shared between threads. Sums are taken
/// in an order that does not depend on them.
class Batch {
 public:
  /// Runs one sample on the tape, adds its gradient to the buffer and returns its loss.
  using Sample = FunctionRef<double(std::size_t, Tape&, std::span<float>)>;

  double run(const Parameters& parameters, std::size_t samples, Sample sample);
  std::span<const float> gradient() const { return lanes_.front(); }

 private:
  std::unique_ptr<Tape> borrow_tape();

  std::vector<Floats> lanes_;
  std::vector<std::unique_ptr<Tape>> idle_tapes_;
  std::mutex mutex_;
};

/// The mean Smooth-L1 loss of a one-column output against `target`, times `weight`. Adds its slopes
/// to `gradient`, unless that is empty.
double smooth_l1(View output, std::span<const float> target, double weight, View gradient = {});

}  // namespace porograph::nn
