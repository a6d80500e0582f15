#include "engine/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "physics/initial_state.hpp"
#include "wells/operation.hpp"

namespace porograph {

Moment first_moment(const Case& model) {
  Moment moment = model.restart ? *model.restart : Moment{initial_state(model), {}};
  if (!model.restart) moment.steering.planned = moment.state.controls;
  moment.align_with(model.schedule);
  return moment;
}

Simulation::Simulation(const std::shared_ptr<const Case>& model, SimulationOptions options)
    : Simulation(model, first_moment(*model), {}, std::move(options)) {}

Simulation::Simulation(std::shared_ptr<const Case> model, Moment moment,
                       std::vector<StepRecord> steps, SimulationOptions options)
    : model_(std::move(model)),
      options_(std::move(options)),
      control_(*model_, options_.settings),
      moment_(std::move(moment)),
      workspace_(*model_, options_.methods, options_.monitor),
      steps_(std::move(steps)),
      kept_steps_(steps_.size()) {
  options_.settings.validate();
  const std::vector<Period>& periods = model_->schedule.periods;
  period_ = std::ranges::upper_bound(periods, state().time, {}, &Period::end) - periods.begin();
  Steering& steering = moment_.steering;
  steering.entered |= state().time != model_->schedule.time_after(period_);
  if (steering.entered && !finished()) steering.follow(periods[period_].controls, {});
}

const Controls& Simulation::controls() {
  Steering& steering = moment_.steering;
  if (std::exchange(steering.entered, true) || finished()) return steering.controls;
  const Period& period = model_->schedule.periods[period_];
  steering.follow(period.controls, period.restated);
  for (const Restatement& said : period.restated) lift_closure(said);
  return steering.controls;
}

void Simulation::steer(const Restatement& said, WellSettings settings) {
  const Index well = said.well;
  const bool added = well == std::ssize(controls().wells);
  Controls& steered = moment_.steering.controls;
  if (added) steered.wells.emplace_back();
  const bool recompleted = added || steered.wells[well].completions != settings.completions;
  steered.wells[well] = std::move(settings);
  if (recompleted) moment_.state.make_room(steered);
  lift_closure(said);
}

// Opening a well undoes all that the run has closed of it. Other limits give a well that ran
// backwards another try.
void Simulation::lift_closure(const Restatement& said) {
  if (moment_.steering.controls.wells[said.well].status != WellStatus::open) return;
  Closure& closure = moment_.state.wells[said.well].closure;
  if ((said.parts & Restatement::status) != 0) closure = {};
  if (closure.well == Closure::Cause::backflow) closure.well = {};
}

void Simulation::advance(double time) {
  const std::vector<Period>& periods = model_->schedule.periods;
  const double report = finished() ? unlimited : periods[period_].end;
  const double end = std::min(time, report);
  if (end == unlimited) throw InputError("the run has reached its last report date");
  const double length = end - state().time;
  const double limit = finished() ? unlimited : periods[period_].longest_step;
  const double horizon = finished() ? end : periods.back().end;
  State& now = moment_.state;
  if (now.last_step == unlimited) choose_preconditioner({.time_left = horizon - now.time}, now);

  while (now.time < end) {
    const bool restarted = operation_changes(controls(), now);
    if (restarted) control_.restart(now.pace, length);
    double duration = control_.longest(length, limit);
    do {
      options_.monitor.progress("simulating", now.time / horizon);
      duration = control_.next(now.pace, end - now.time, duration);
    } while (!try_step(duration, end, restarted));
  }
  if (end != report) return;
  moment_.steering.entered = false;
  if (++period_ < periods.size()) return;
  next_ = {};
  workspace_.rest();
  options_.monitor.progress("simulating", 1.0);
}

bool Simulation::try_step(double duration, double end, bool restarted) {
  State& now = moment_.state;
  const StepReport report =
      step(*model_, controls(), now, duration, next_, workspace_, options_.settings);
  steps_.insert(steps_.end(), report.solves.begin(), report.solves.end());
  timings_.assembly += report.timings.assembly;
  timings_.pressure += report.timings.pressure;
  timings_.transport += report.timings.transport;

  if (!report.completed && !control_.shorten(now.pace, duration)) {
    throw ConvergenceError(
        fmt::format("transport does not converge on day {:g}, even in a step of {:g} s",
                    now.time / units::day, duration));
  }
  if (!report.completed || !control_.accept(now, next_, report, restarted)) {
    now.solver = next_.solver;
    now.order = next_.order;
    now.upwind_in_doubt = true;
    next_.release_fields();
    return false;
  }

  if (duration == end - now.time) next_.time = end;
  RunProgress progress{.time_left = model_->schedule.periods.back().end - next_.time,
                       .duration = duration};
  progress.set_ups = now.solver.tree && now.solver.tree->fixed != next_.solver.tree->fixed ? 1 : 0;
  for (; kept_steps_ < steps_.size(); ++kept_steps_) {
    StepRecord& record = steps_[kept_steps_];
    record.time = next_.time;
    record.water_balance = report.balance.water;
    record.oil_balance = report.balance.oil;
    progress.cycles += record.iterations;
  }
  choose_preconditioner(progress, next_);

  std::swap(now, next_);
  if (options_.on_step) options_.on_step({next_, now, report, workspace_.last_step(now)});
  next_.release_fields();
  for (const std::string& news : report.news)
    options_.monitor.warn(fmt::format("day {:g}: {}", now.time / units::day, news));
  return true;
}

void Simulation::choose_preconditioner(RunProgress progress, State& state) const {
  if (!options_.methods.choose) return;
  progress.nodes = model_->grid.cell_count() + static_cast<Index>(state.wells.size());
  progress.tolerance = options_.settings.tolerance;
  const bool rival = state.preconditioner.rival;
  options_.methods.choose(progress, state.preconditioner);
  if (state.preconditioner.rival != rival) state.solver.hierarchy = nullptr;
}

Probe Simulation::probe(double duration) {
  if (model_->schedule.periods.empty())
    throw InputError("the case has no time steps; add DATES or TSTEP");
  return porograph::probe(*model_, controls(), state(), duration, workspace_, options_.settings);
}

}  // namespace porograph
