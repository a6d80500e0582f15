#include "learning/study/selection.hpp"

#include <array>
#include <cmath>

#include "learning/nn/operations.hpp"

namespace porograph::study {
namespace {

using Mode = nn::Tape::Mode;

constexpr Index feature_count = 8;
constexpr Index hidden_width = 16;

void put_features(const Selector::Situation& now, nn::Matrix& features, Index row) {
  const auto digits = [](double value) { return std::log10(value + 1e-6); };
  const std::array<double, feature_count> values{now.switched_wells / 3.0,
                                                 now.open_wells / 3.0 - 1.0,
                                                 4.0 * std::log(now.rate_ratio),
                                                 digits(now.previous_residual) + 1.0,
                                                 digits(now.corrected_residual) + 1.0,
                                                 digits(now.correction_size) + 1.5,
                                                 std::log(now.nodes / single_size.front()),
                                                 digits(now.tolerance) + 1.0};
  for (Index i = 0; i < feature_count; ++i) features(row, i) = static_cast<float>(values[i]);
}

nn::Matrix features_of(std::span<const Selector::Lesson> lessons) {
  nn::Matrix features(static_cast<Index>(lessons.size()), feature_count);
  for (Index row = 0; row < features.rows(); ++row)
    put_features(lessons[row].situation, features, row);
  return features;
}

}  // namespace

Selector::Selector(const Laboratory& lab, std::span<const Lesson> training,
                   std::span<const Lesson> validation, std::string_view role)
    : hidden_(parameters_.add_linear("hidden", feature_count, hidden_width)),
      output_(parameters_.add_linear("output", hidden_width, 1)) {
  TrainingPlan plan = lab.plan(role, 400, 1);
  plan.learning_rate = 0.02;
  parameters_.initialise(plan.seed);
  const nn::Matrix taught = features_of(training), tested = features_of(validation);
  lab.train(
      parameters_,
      {1,
       [&](std::size_t /*example*/, nn::Tape& tape, std::span<float> gradient) {
         return loss(tape, taught, training, gradient);
       },
       1,
       [&](std::size_t /*example*/, nn::Tape& tape) { return loss(tape, tested, validation, {}); }},
      plan);
}

nn::Value Selector::run(nn::Tape& tape, Mode mode, const nn::Matrix& features) const {
  tape.start(parameters_, mode);
  const nn::Value odds =
      linear(tape, silu(tape, linear(tape, tape.input(features), hidden_)), output_);
  tape.forward({odds});
  return odds;
}

// The logistic loss, log(1 + exp(-label odds)).
double Selector::loss(nn::Tape& tape, const nn::Matrix& features, std::span<const Lesson> lessons,
                      std::span<float> gradient) const {
  const nn::Value odds = run(tape, gradient.empty() ? Mode::inference : Mode::training, features);
  double total = 0.0;
  for (Index row = 0; row < odds.rows; ++row) {
    const double stake = static_cast<double>(lessons[row].iterations_saved) / odds.rows;
    if (stake == 0.0) continue;
    const double doubt = std::exp(-std::copysign(1.0, stake) * tape.value(odds)(row));
    total += std::abs(stake) * std::log1p(doubt);
    if (tape.training())
      tape.gradient(odds)(row) = static_cast<float>(-stake * doubt / (1.0 + doubt));
  }
  if (tape.training()) tape.backward(gradient);
  return total;
}

bool Selector::prefers_network(const Situation& situation, nn::Tape& tape) const {
  nn::Matrix features(1, feature_count);
  put_features(situation, features, 0);
  return tape.value(run(tape, Mode::inference, features))(0) > 0.0F;
}

}  // namespace porograph::study
