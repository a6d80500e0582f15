#include "learning/audit/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "learning/train/metrics.hpp"
#include "numerics/solver/projection.hpp"
#include "transport/explicit_upwind.hpp"

namespace porograph::audit {
namespace {

/// Beyond this, squares would overflow.
void require_moderate(const Prediction& prediction) {
  constexpr double largest = 1e60;
  for (const auto* values : {&prediction.pressure, &prediction.flux, &prediction.saturation}) {
    for (const double value : *values) {
      if (std::abs(value) <= largest) continue;
      throw InputError(fmt::format(
          "the prediction holds {:g}; expected numbers within {:g} of zero", value, largest));
    }
  }
}

Question scaled(Question question) {
  PressureSystem& system = question.system;
  for (const std::span<double> values : std::initializer_list<std::span<double>>{
           system.source, system.drive, system.datum, question.previous_pressure}) {
    for (double& value : values) value *= rate_factor;
  }
  system.flux_floor *= rate_factor;
  question.probe = Probe::scaled;
  return question;
}

std::shared_ptr<const Grid> reversed(Grid grid) {
  for (Edge& face : grid.faces) std::swap(face.from, face.to);
  return std::make_shared<const Grid>(std::move(grid));
}

Question reversed(Question question, const std::shared_ptr<const Grid>& reversed_grid) {
  PressureSystem& system = question.system;
  std::vector<Edge> edges(system.graph->edges().begin(), system.graph->edges().end());
  std::ranges::copy(reversed_grid->faces, edges.begin());
  system.graph = std::make_shared<const Graph>(system.node_count(), edges);
  for (std::size_t e = 0; e < reversed_grid->faces.size(); ++e) system.drive[e] *= -1.0;
  question.grid = reversed_grid;
  question.probe = Probe::reversed;
  return question;
}

/// The exact flux, plus the part of `flux`'s error that has no divergence. Without storage this is
/// the exact projection of `flux`.
std::vector<double> exact_plus_cycles(PressureSystem system, std::span<const double> flux,
                                      std::span<const double> exact, double exact_norm) {
  std::ranges::fill(system.source, 0.0);
  std::ranges::fill(system.storage, 0.0);
  system.flux_floor = exact_norm;
  std::vector<double> result =
      to_vector(project_exactly(system, difference(flux, exact)).flux.edges());
  combine(1.0, exact, 1.0, result);
  return result;
}

class Judge {
 public:
  Judge(const Dataset& dataset, const Surrogate& model, const Monitor& monitor)
      : dataset_(dataset), model_(model), monitor_(monitor) {}

  Scores scores() {
    for (const auto& step : dataset_.steps) {
      const Prediction prediction = ask(step.question);
      measure_errors(step, prediction);
      measure_symmetries(step.question, prediction);
      measure_range(step.question.step, prediction.saturation);
    }
    if (dataset_.reservoir) {
      roll_out(*dataset_.reservoir);
    } else if (scores_.tallies[Check::saturation_bounds].count > 0) {
      roll_out_deck();
    }
    return scores_;
  }

 private:
  Prediction ask(const Question& question) {
    const auto steps = static_cast<double>(dataset_.steps.size());
    monitor_.progress(dataset_.name, question.step / steps);
    const Stopwatch watch;
    Prediction prediction = model_(question);
    if (question.probe == Probe::plain) scores_.seconds += watch.seconds() / steps;
    const bool optional = question.probe == Probe::scaled || question.probe == Probe::reversed;
    if (optional && prediction.pressure.empty()) return {};
    try {
      complete(question.system, *dataset_.grid, prediction);
      require_moderate(prediction);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, step {}: {}", dataset_.name, question.step, error.what()));
    }
    return prediction;
  }

  void measure_errors(const Dataset::Step& step, const Prediction& prediction) {
    const PressureSystem& system = step.question.system;
    const Prediction& exact = step.answer;
    const auto add = [&](Check check, double x) { scores_.add(check, step.question.step, x); };
    const Verdict verdict = certify(system, prediction.pressure, prediction.flux);
    const double exact_norm = std::max(system.energy_norm(exact.flux), system.flux_floor);
    add(Check::relative_bound, verdict.relative_bound);
    add(Check::scaled_bound, ratio(verdict.bound, exact_norm));
    add(Check::flux_error,
        ratio(system.energy_norm(difference(verdict.flux.edges(), exact.flux)), exact_norm));
    add(Check::pressure_error, relative_error(prediction.pressure, exact.pressure));
    add(Check::residual, verdict.residual);
    if (prediction.flux.empty()) {
      add(Check::sign_agreement,
          sign_agreement(system.darcy_flux(prediction.pressure), exact.flux));
      return;
    }
    add(Check::sign_agreement, sign_agreement(prediction.flux, exact.flux));
    add(Check::continuity, verdict.continuity_defect);
    add(Check::darcy_cycle,
        darcy_cycle_defect(system,
                           exact_plus_cycles(system, prediction.flux, exact.flux, exact_norm),
                           exact.flux));
  }

  void measure_symmetries(const Question& question, const Prediction& base) {
    if (const Prediction other = ask(scaled(question)); !other.pressure.empty()) {
      double violation = equivariance_violation(base.pressure, other.pressure, rate_factor);
      if (!base.flux.empty() && !other.flux.empty()) {
        violation = std::max(violation, equivariance_violation(base.flux, other.flux, rate_factor));
      }
      scores_.add(Check::rate_equivariance, question.step, violation);
    }
    if (base.flux.empty()) return;
    const auto forth = std::span(base.flux).first(reversed_grid_->faces.size());
    const auto violation = [&](std::span<const double> back) {
      return equivariance_violation(forth, back.first(forth.size()), -1.0);
    };
    scores_.add(Check::antisymmetry, question.step,
                base.reverse_flux.empty() ? 0.0 : violation(base.reverse_flux));
    if (const Prediction other = ask(reversed(question, reversed_grid_)); !other.flux.empty()) {
      scores_.add(Check::orientation, question.step, violation(other.flux));
    }
  }

  void measure_range(int step, std::span<const double> saturation) {
    if (saturation.empty()) return;
    const auto [least, most] = std::ranges::minmax(saturation);
    scores_.add(Check::saturation_bounds, step, std::max({low_ - least, most - high_, 0.0}));
  }

  /// The question of a step at the saturation that the model has reached.
  Question continued(const Dataset::Step& step, std::vector<double> saturation) const {
    Question question = step.question;
    for (double& value : saturation) value = std::clamp(value, low_, high_);
    if (dataset_.reservoir) question.system = dataset_.reservoir->system(question.step, saturation);
    question.saturation = std::move(saturation);
    question.probe = Probe::rollout;
    return question;
  }

  /// Water moves as the model says: by its saturation, or else its flux, or else the balanced flux
  /// of its pressure. What the wells produce follows from the model's own state.
  void roll_out(const Reservoir& reservoir) {
    const std::span<const double> volume = reservoir.grid.pore_volume;
    const ExplicitUpwind transport(Reservoir::table(), Reservoir::viscosity, volume);
    std::vector<double> saturation = dataset_.steps.front().question.saturation;
    double water = dot(volume, saturation);
    double injected = 0.0;
    for (const auto& step : dataset_.steps) {
      const Question question = continued(step, saturation);
      Prediction answer = ask(question);
      const bool moves_water = !answer.flux.empty() || !answer.saturation.empty();
      if (answer.flux.empty() || !answer.saturation.empty()) {
        answer.flux =
            to_vector(certify(question.system, answer.pressure, answer.flux).flux.edges());
      }
      saturation = question.saturation;
      const auto moved =
          transport.advance_unbalanced(question.system, answer.flux, question.duration, saturation);
      injected += moved.injected;
      water += moved.injected - moved.produced.water;
      measure_range(question.step, answer.saturation);
      if (!answer.saturation.empty()) saturation = std::move(answer.saturation);
      if (moves_water) measure_water(question.step, dot(volume, saturation), water, injected);
    }
    measure_end(saturation);
  }

  /// The equations and the wells' volumes stay those of the reference.
  void roll_out_deck() {
    std::vector<double> saturation = dataset_.steps.front().question.saturation;
    for (const auto& step : dataset_.steps) {
      saturation = ask(continued(step, std::move(saturation))).saturation;
      require_finite(saturation, step.water_capacity.size(), "saturation");
      measure_range(step.question.step, saturation);
      measure_water(step.question.step, dot(step.water_capacity, saturation),
                    dot(step.water_capacity, step.answer.saturation), step.injected);
    }
    measure_end(saturation);
  }

  /// Before any injection, the measure is the water in place.
  void measure_water(int step, double held, double expected, double injected) {
    scores_.add(Check::mass_balance, step,
                ratio(std::abs(held - expected), injected > 0.0 ? injected : expected));
  }

  void measure_end(std::span<const double> saturation) {
    const auto& last = dataset_.steps.back();
    scores_.add(Check::rollout_error, last.question.step,
                saturation_error(saturation, last.answer.saturation, high_ - low_));
  }

  const Dataset& dataset_;
  const Surrogate& model_;
  const Monitor& monitor_;
  const double low_ = dataset_.reservoir ? Reservoir::connate_water : 0.0;
  const double high_ = dataset_.reservoir ? 1.0 - Reservoir::residual_oil : 1.0;
  const std::shared_ptr<const Grid> reversed_grid_ = reversed(*dataset_.grid);
  Scores scores_;
};

}  // namespace

void Scores::add(Check check, int step, double value) {
  if (std::isnan(value)) value = unlimited;
  Tally& tally = tallies[check];
  if (tally.count == 0 || worse(static_cast<std::size_t>(check), value, tally.worst)) {
    tally.worst = value;
    tally.worst_step = step;
  }
  ++tally.count;
  tally.sum += value;
}

Scores judge(const Dataset& dataset, const Surrogate& model, const Monitor& monitor) {
  if (dataset.steps.empty()) {
    throw InputError(fmt::format("{} has no time step to audit", dataset.name));
  }
  return Judge(dataset, model, monitor).scores();
}

}  // namespace porograph::audit
