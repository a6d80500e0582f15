#include "engine/step_control.hpp"

#include <algorithm>
#include <cmath>

#include "wells/closures.hpp"

namespace porograph {
namespace {

/// A step may be this much longer than wanted, to save one.
constexpr double stretch = 1.2;

/// Multiplies the steps of a deck with few cells. There they cost next to nothing, and the grid's
/// own diffusion does not hide their error.
double small_grid_scale(const Grid& grid) {
  return grid.layout ? std::clamp(grid.cell_count() / 3000.0, 0.05, 1.0) : 1.0;
}

/// The longest step for such a deck. Long steps smear a front well before any well shows it.
double small_grid_step(const Case& model) {
  constexpr double fewest_steps = 48.0;
  const bool small = model.grid.layout && model.grid.cell_count() < 10'000;
  const std::vector<Period>& periods = model.schedule.periods;
  return small && !periods.empty() ? periods.back().end / fewest_steps : unlimited;
}

/// Surface rates, with the efficiency.
Phases rate_of(const WellState& well) {
  return well.flow * well.yield;
}

Phases total_of(const WellState& well) {
  return well.total.produced + Phases{well.total.injected, 0.0};
}

}  // namespace

StepControl::StepControl(const Case& model, const Settings& settings)
    : settings_(settings),
      grid_scale_(small_grid_scale(model.grid)),
      scale_(settings.step_scale * grid_scale_),
      longest_(small_grid_step(model)) {}

double StepControl::longest(double length, double limit) const {
  return std::min({length, limit, longest_}) * settings_.step_scale;
}

void StepControl::restart(Pace& pace, double length) const {
  const double first = std::min(units::day, 0.1 * length / grid_scale_);
  const double later = std::max(first, 0.1 * std::min(pace.wanted, length));
  pace.wanted = std::min(pace.wanted, pace.wanted == unlimited ? first : later);
}

double StepControl::next(const Pace& pace, double remaining, double longest) const {
  const double limit = std::min(scale_ * stretch * pace.wanted, longest);
  return remaining / std::max(std::ceil(remaining / limit - 1e-9), 1.0);
}

// Each is second order in the step, and 1 on target.
double StepControl::error(const State& before, const State& after, const StepReport& report) const {
  const double duration = after.last_step;
  const double surprise =
      after.mean_pressure - before.mean_pressure - before.pace.pressure_trend * duration;
  const double pressure_error =
      0.5 * std::abs(surprise) / std::max(std::abs(after.mean_pressure), 10.0 * units::bar);

  double field_total = 0.0;
  double used_wells = 0.0;  // Those yet to be drilled have no say in the steps.
  for (const WellState& well : after.wells) {
    field_total += total_of(well).total();
    used_wells += total_of(well).total() > 0.0 ? 1.0 : 0.0;
  }
  double total_error = 0.0;
  for (std::size_t well = 0; well < after.wells.size() && field_total > 0.0; ++well) {
    const Phases jump = rate_of(after.wells[well]) - rate_of(before.wells[well]);
    const Phases total = total_of(after.wells[well]);
    // A phase that is a small part of a well's liquid, or a small well, matters less.
    const double floor = 0.2 * total.total() + 0.02 * field_total / used_wells;
    total_error =
        std::max({total_error, 0.5 * duration * std::abs(jump.water) / (total.water + floor),
                  0.5 * duration * std::abs(jump.oil) / (total.oil + floor)});
  }
  return std::max({report.saturation_surprise / settings_.saturation_target,
                   pressure_error / settings_.pressure_target,
                   total_error / settings_.total_target}) /
         (scale_ * scale_);
}

bool StepControl::accept(State& before, State& after, const StepReport& report,
                         bool restarted) const {
  const double duration = after.last_step;
  const double nominal = duration / scale_;
  const double found = restarted ? 0.0 : error(before, after, report);
  const double accurate = std::max(nominal / std::sqrt(found), settings_.shortest_accurate_step);
  if (found > settings_.rejected_error && nominal > 2.0 * settings_.shortest_accurate_step) {
    before.pace.wanted = accurate;
    return false;
  }
  double wanted =
      std::min(accurate, std::max(before.pace.wanted, settings_.largest_growth * nominal));

  for (std::size_t at = 0; at < after.wells.size() && !restarted; ++at) {
    const WellSettings& settings = after.controls->wells[at];
    const WellState& well = after.wells[at];
    if (well.status != WellStatus::open || settings.injector) continue;
    const double per_uptime = 1.0 / well.efficiency;
    const double left =
        time_to_economic_limit(settings.economic, per_uptime * rate_of(before.wells[at]),
                               per_uptime * rate_of(well), duration);
    wanted = std::min(wanted, std::max(0.7 * left, 0.5 * units::day));
  }
  after.pace = {wanted, (after.mean_pressure - before.mean_pressure) / duration};
  return true;
}

bool StepControl::shorten(Pace& pace, double duration) const {
  pace.wanted = 0.3 * duration / scale_;
  return duration > settings_.shortest_step;
}

}  // namespace porograph
