#include "learning/nn/optimiser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "learning/nn/tensor_file.hpp"

namespace porograph::nn {
namespace {

constexpr double mean_memory = 0.9;
constexpr double square_memory = 0.999;
constexpr std::size_t most_lanes = 8;

struct Update {
  float gradient_scale, decay, step, square_scale;
};

POROGRAPH_KERNEL double squared_norm(const float* values, std::size_t size) {
  double sum = 0.0;
#pragma omp simd reduction(+ : sum) simdlen(16)
  for (std::size_t i = 0; i < size; ++i) sum += static_cast<double>(values[i]) * values[i];
  return sum;
}

POROGRAPH_KERNEL void apply(Update by, const float* gradient, float* mean, float* square,
                            float* value, std::size_t size) {
#pragma omp simd
  for (std::size_t i = 0; i < size; ++i) {
    const float slope = by.gradient_scale * gradient[i];
    mean[i] += static_cast<float>(1.0 - mean_memory) * (slope - mean[i]);
    square[i] += static_cast<float>(1.0 - square_memory) * (slope * slope - square[i]);
    value[i] =
        by.decay * value[i] - by.step * mean[i] / (std::sqrt(by.square_scale * square[i]) + 1e-8F);
  }
}

/// Leaves `scale` times the sum of the lanes in the first.
POROGRAPH_KERNEL void merge(std::span<Floats> lanes, float scale) {
  float* sum = lanes.front().data();
  const std::size_t size = lanes.front().size();
  for (const Floats& lane : lanes.subspan(1)) {
    for (std::size_t i = 0; i < size; ++i) sum[i] += lane[i];
  }
  for (std::size_t i = 0; i < size; ++i) sum[i] *= scale;
}

}  // namespace

AdamW::AdamW(const Parameters& parameters, Settings settings)
    : settings_(settings), mean_(parameters.values().size()), square_(mean_.size()) {}

void AdamW::step(Parameters& parameters, std::span<const float> gradient, double learning_rate) {
  const double norm = std::sqrt(squared_norm(gradient.data(), gradient.size()));
  if (!std::isfinite(norm)) {
    throw ConvergenceError(
        "training diverged: the gradient is not finite. Lower the learning rate.");
  }
  ++steps_;
  const Update update{static_cast<float>(std::min(1.0, settings_.gradient_cap / (norm + 1e-6))),
                      static_cast<float>(1.0 - learning_rate * settings_.weight_decay),
                      static_cast<float>(learning_rate / (1.0 - std::pow(mean_memory, steps_))),
                      static_cast<float>(1.0 / (1.0 - std::pow(square_memory, steps_)))};
  apply(update, gradient.data(), mean_.data(), square_.data(), parameters.values().data(),
        gradient.size());
}

void AdamW::store(TensorFile& file, const Parameters& parameters) const {
  parameters.store(file, "adam.mean.", mean_);
  parameters.store(file, "adam.square.", square_);
  file.set_number("adam.steps", steps_);
}

void AdamW::load(const TensorFile& file, const Parameters& parameters) {
  parameters.load(file, "adam.mean.", mean_);
  parameters.load(file, "adam.square.", square_);
  steps_ = file.integer("adam.steps", 0, std::numeric_limits<int>::max() - 1);
}

std::unique_ptr<Tape> Batch::borrow_tape() {
  const std::lock_guard lock(mutex_);
  if (idle_tapes_.empty()) return std::make_unique<Tape>();
  std::unique_ptr<Tape> tape = std::move(idle_tapes_.back());
  idle_tapes_.pop_back();
  return tape;
}

double Batch::run(const Parameters& parameters, std::size_t samples, Sample sample) {
  lanes_.resize(std::clamp<std::size_t>(samples, 1, most_lanes));
  std::array<double, most_lanes> loss{};
  parallel_for(lanes_.size(), [&](std::size_t lane) {
    lanes_[lane].assign(parameters.values().size(), 0.0F);
    std::unique_ptr<Tape> tape = borrow_tape();
    for (std::size_t i = lane; i < samples; i += lanes_.size()) {
      loss[lane] += sample(i, *tape, lanes_[lane]);
    }
    const std::lock_guard lock(mutex_);
    idle_tapes_.push_back(std::move(tape));
  });
  const double share = 1.0 / static_cast<double>(std::max<std::size_t>(samples, 1));
  merge(lanes_, static_cast<float>(share));
  return share * std::accumulate(loss.begin(), loss.end(), 0.0);
}

double smooth_l1(View output, std::span<const float> target, double weight, View gradient) {
  const double share = weight / std::max(output.rows, 1);
  double loss = 0.0;
  for (Index row = 0; row < output.rows; ++row) {
    const float error = output(row) - target[row];
    const float slope = std::clamp(error, -1.0F, 1.0F);
    loss += slope * (error - 0.5F * slope);
    if (gradient) gradient(row) += static_cast<float>(share) * slope;
  }
  return share * loss;
}

}  // namespace porograph::nn
