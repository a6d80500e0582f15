#include "engine/step_control.hpp"

#include <algorithm>
#include <cmath>

#include "engine/economic_limits.hpp"

namespace porograph {
namespace {

// The local errors that a step aims for.
constexpr double saturation_target = 1.2e-2;
constexpr double pressure_target = 2e-3;  ///< Relative.
constexpr double total_target = 2e-2;     ///< Relative to a well's liquid so far.

constexpr double largest_growth = 2.5;
constexpr double rejected_error = 9.0;
constexpr double shortest_step = 1e-6 * units::day;
/// Accuracy alone never asks for a step below this.
constexpr double shortest_accurate_step = 0.01 * units::day;
/// A step may be this much longer than wanted, to save one.
constexpr double stretch = 1.2;

}  // namespace

double small_grid_scale(const Grid& grid) {
  return grid.layout ? std::clamp(grid.cell_count() / 3000.0, 0.05, 1.0) : 1.0;
}

double small_grid_step(const Case& model) {
  constexpr double fewest_steps = 48.0;
  const bool small = model.grid.layout && model.grid.cell_count() < 10'000;
  return small ? model.schedule.periods.back().end / fewest_steps : unlimited;
}

StepControl::StepControl(double scale, double initial_mean_pressure) : scale_(scale) {
  last_.mean_pressure = initial_mean_pressure;
}

void StepControl::restart(double period_length) {
  const double first = std::min(units::day, 0.1 * period_length);
  const double later = std::max(first, 0.1 * std::min(wanted_, period_length));
  wanted_ = std::min(wanted_, wanted_ == unlimited ? first : later);
  restarted_ = true;
}

double StepControl::next(double remaining, double longest) const {
  const double limit = std::min(scale_ * stretch * wanted_, longest);
  return remaining / std::max(std::ceil(remaining / limit - 1e-9), 1.0);
}

// Each is second order in the step, and 1 on target.
double StepControl::error(const StepChange& change) const {
  const double duration = change.duration;
  const double surprise = change.mean_pressure - last_.mean_pressure - pressure_trend_ * duration;
  const double pressure_error =
      0.5 * std::abs(surprise) / std::max(std::abs(change.mean_pressure), 10.0 * units::bar);

  double field_total = 0.0;
  for (std::size_t well = 0; well < totals_.size(); ++well) {
    field_total += totals_[well].total() + duration * change.well_rates[well].total();
  }
  double total_error = 0.0;
  for (std::size_t well = 0; well < totals_.size() && field_total > 0.0; ++well) {
    const Phases rate = change.well_rates[well];
    const Phases jump = rate - last_.well_rates[well];
    const Phases total = totals_[well] + duration * rate;
    // A phase that is a small part of a well's liquid, or a small well, matters less.
    const double floor =
        0.2 * total.total() + 0.02 * field_total / static_cast<double>(totals_.size());
    total_error =
        std::max({total_error, 0.5 * duration * std::abs(jump.water) / (total.water + floor),
                  0.5 * duration * std::abs(jump.oil) / (total.oil + floor)});
  }
  return std::max({change.saturation_surprise / saturation_target, pressure_error / pressure_target,
                   total_error / total_target}) /
         (scale_ * scale_);
}

bool StepControl::accept(const StepChange& change, std::span<const Well> wells) {
  const double nominal = change.duration / scale_;
  const double found = restarted_ ? 0.0 : error(change);
  const double accurate = std::max(nominal / std::sqrt(found), shortest_accurate_step);
  if (found > rejected_error && nominal > 2.0 * shortest_accurate_step) {
    wanted_ = accurate;
    return false;
  }
  wanted_ = std::min(accurate, std::max(wanted_, largest_growth * nominal));

  totals_.resize(wells.size());
  for (std::size_t well = 0; well < wells.size(); ++well) {
    totals_[well] += change.duration * change.well_rates[well];
    if (restarted_ || !wells[well].flowing() || wells[well].settings->injector) continue;
    const double per_uptime = 1.0 / wells[well].efficiency;
    const double left =
        time_to_economic_limit(wells[well].settings->economic, per_uptime * last_.well_rates[well],
                               per_uptime * change.well_rates[well], change.duration);
    wanted_ = std::min(wanted_, std::max(0.7 * left, 0.5 * units::day));
  }
  pressure_trend_ = (change.mean_pressure - last_.mean_pressure) / change.duration;
  last_ = change;
  restarted_ = false;
  return true;
}

bool StepControl::shorten(double duration) {
  wanted_ = 0.3 * duration / scale_;
  return duration > shortest_step;
}

}  // namespace porograph
