#include "learning/train/trainer.hpp"

#include <algorithm>
#include <numbers>

#include "core/require.hpp"
#include "learning/nn/tensor_file.hpp"

namespace porograph {

void TrainingPlan::validate() const {
  require_range("updates", updates, 1, 1e9);
  require_range("batch", batch, 1, 1e5);
  require_range("the learning rate", learning_rate, 1e-9, 1.0);
  require_range("validations", validations, 1, 1e6);
}

Trainer::Trainer(nn::Parameters& parameters, TrainingTask task, TrainingPlan plan)
    : parameters_(&parameters),
      task_(std::move(task)),
      plan_(plan),
      optimiser_(parameters, {}),
      best_(parameters.values().begin(), parameters.values().end()) {
  plan_.validate();
  if (task_.examples == 0 || task_.validation_examples == 0) {
    throw InputError("there is nothing to train on, or nothing to validate on");
  }
}

void Trainer::update() {
  Random random(plan_.seed, updates() + 1);
  std::vector<std::size_t> chosen(plan_.batch);
  if (task_.choose) {
    chosen = task_.choose(updates(), random);
  } else {
    for (std::size_t& example : chosen) example = random.below(task_.examples);
  }
  batch_.run(*parameters_, chosen.size(),
             [&](std::size_t i, nn::Tape& tape, std::span<float> slopes) {
               return task_.loss(chosen[i], tape, slopes);
             });
  const double fall = 0.5 + 0.5 * std::cos(std::numbers::pi * updates() / plan_.updates);
  optimiser_.step(*parameters_, batch_.gradient(),
                  plan_.learning_rate * (plan_.anneal ? fall : 1.0));

  const auto stretch = [&](std::int64_t update) {
    return update * plan_.validations / plan_.updates;
  };
  if (stretch(updates()) != stretch(updates() - 1)) validate();
  if (finished()) std::ranges::copy(best_, parameters_->values().begin());
}

void Trainer::validate() {
  const double loss = batch_.run(*parameters_, task_.validation_examples,
                                 [&](std::size_t i, nn::Tape& tape, std::span<float> /*slopes*/) {
                                   return task_.validation_loss(i, tape);
                                 });
  if (!std::isfinite(loss)) {
    throw ConvergenceError("training diverged: the loss is not finite. Lower the learning rate.");
  }
  if (loss >= best_loss_) return;
  best_loss_ = loss;
  best_update_ = updates();
  std::ranges::copy(parameters_->values(), best_.begin());
}

void Trainer::store(nn::TensorFile& file) const {
  optimiser_.store(file, *parameters_);
  parameters_->store(file, "best.", best_);
  file.set_number("best.update", best_update_);
  if (best_update_ > 0) file.set_number("best.loss", best_loss_);
}

void Trainer::load(const nn::TensorFile& file) {
  optimiser_.load(file, *parameters_);
  parameters_->load(file, "best.", best_);
  best_update_ = file.integer("best.update", 0, updates());
  best_loss_ = best_update_ > 0 ? file.number("best.loss") : HUGE_VAL;
}

}  // namespace porograph
