#include "engine/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "engine/cell_history.hpp"
#include "engine/pressure_stage.hpp"
#include "engine/step_control.hpp"
#include "engine/water_tracers.hpp"
#include "proposal/classical.hpp"

namespace porograph {
namespace {

constexpr int most_transports = 8;
/// A step this short is kept even if a well still misses its target.
constexpr double short_step = 0.1 * units::day;
/// When little flows, balances are relative to this share of the pore volume.
constexpr double least_throughput = 1e-4;

SimulationOptions completed(SimulationOptions options) {
  validate_tolerance(options.tolerance);
  if (!(options.step_scale >= 1e-3 && options.step_scale <= 1.0)) {
    throw InputError(fmt::format("the step scale is {}; expected 0.001 to 1", options.step_scale));
  }
  if (!options.proposer) options.proposer = std::make_shared<HistoryProposer>();
  return options;
}

/// What the cells gained beyond what the wells and aquifers report, relative to throughput.
Phases balances(const State& state, double duration, Phases gain, double pore_volume) {
  double throughput = 0.0;
  for (const WellState& well : state.wells) {
    const double uptime = well.efficiency * duration;
    gain += uptime * (well.rate.produced - Phases{well.rate.injected, 0.0});
    throughput += uptime * (well.rate.produced.total() + well.rate.injected);
  }
  for (const AquiferState& aquifer : state.aquifers) {
    gain.water -= duration * aquifer.rate;
    throughput += duration * std::abs(aquifer.rate);
  }
  return 1.0 / std::max(throughput, least_throughput * pore_volume) *
         Phases{std::abs(gain.water), std::abs(gain.oil)};
}

}  // namespace

class Simulation::Implementation {
 public:
  Implementation(std::shared_ptr<const Case> given, SimulationOptions chosen)
      : model(std::move(given)),
        options(completed(std::move(chosen))),
        wells(*model),
        aquifers(*model),
        pressure(*model, options, state, wells, aquifers),
        transport(*wells.graph(), *model),
        cells(*model, pressure.reservoir().fluids(), state),
        control(options.step_scale * small_grid_scale(model->grid), cells.mean_pressure()) {
    state.wells.resize(wells.all().size());
    state.aquifers = aquifers.initial_states();
    start_water_tracers(*model, state);
  }

  void advance() {
    const std::vector<Period>& periods = model->schedule.periods;
    const Period& current = periods.at(period);
    const double length = current.end - state.time;
    wells.begin_period(current);
    while (state.time < current.end) {
      if (wells.changed()) control.restart(length);
      const double remaining = current.end - state.time;
      double duration =
          std::min({length, current.longest_step, small_grid_step(*model)}) * options.step_scale;
      do {
        options.monitor.progress("simulating", state.time / periods.back().end);
        duration = control.next(remaining, duration);
      } while (!try_step(duration));
      state.time = duration == remaining ? current.end : state.time + duration;
      wells.supervise(state, options.monitor);
    }
    if (++period == periods.size()) options.monitor.progress("simulating", 1.0);
  }

  FlowStep probe(double duration) {
    const std::vector<Period>& periods = model->schedule.periods;
    if (periods.empty()) throw InputError("the case has no time steps; add DATES or TSTEP");
    const Wells kept = wells;
    wells.begin_period(periods[std::min(period, periods.size() - 1)]);
    cells.look_ahead(0.0);
    pressure.begin(duration, cells.midway(), cells.mean_pressure());
    pressure.solve();
    wells.describe(pressure.step().solution.pressure, state.wells);
    wells = kept;
    pressure.take_back();
    pressure.records().resize(kept_records);
    return pressure.step();
  }

  std::shared_ptr<const Case> model;
  SimulationOptions options;
  State state;
  std::size_t period = 0;
  bool stepped = false;

  Wells wells;
  Aquifers aquifers;
  PressureStage pressure;
  SaturationTransport transport;

 private:
  bool move_fluid(bool new_pattern) {
    const Stopwatch stopwatch;
    const auto& [problem, solution, duration] = pressure.step();
    const ReservoirEquations& reservoir = pressure.reservoir();
    const bool converged = transport.advance(
        {solution.flux, duration, reservoir.fluids(), wells.junctions(reservoir.fluids(), duration),
         state.in_place, cells.at_end(), reservoir.buoyancy(), new_pattern},
        aquifers.supplies(problem.system, solution.flux, duration));
    pressure.timings().transport += stopwatch.seconds();
    return converged;
  }

  /// Pressure and transport, again and again while producers miss their surface targets.
  bool solve_step(double duration) {
    cells.look_ahead(duration);
    pressure.begin(duration, cells.midway(), cells.mean_pressure());
    for (int pass = 1;; ++pass) {
      pressure.solve();
      if (!move_fluid(pass == 1 && wells.changed())) return false;
      if (wells.meet_targets(transport, duration)) break;
      if (pass == most_transports) return duration <= short_step;
    }
    wells.trim_to_targets(transport);
    return true;
  }

  bool try_step(double duration) {
    const Wells kept = wells;
    if (solve_step(duration)) {
      const CellSums sums = cells.propose(transport, pressure.reservoir().fluids(),
                                          pressure.step().solution.pressure);
      StepChange change{duration, sums.surprise / sums.pore_volume, sums.mean_pressure(), {}};
      for (const Well& well : wells.all()) change.well_rates.push_back(well.flow * well.yield);
      if (control.accept(change, wells.all())) {
        keep_step(duration, sums);
        return true;
      }
    } else if (!control.shorten(duration)) {
      throw ConvergenceError(
          fmt::format("transport does not converge on day {:g}, even in a step of {:g} s",
                      state.time / units::day, duration));
    }
    wells = kept;
    pressure.take_back();
    return false;
  }

  void keep_step(double duration, const CellSums& sums) {
    const std::span<const double> reached = pressure.step().solution.pressure;
    stepped = true;
    wells.finish(transport, reached, duration, state.wells);
    pressure.keep();
    cells.keep(sums, pressure.reservoir().fluids(), reached, duration);
    const Phases returned{aquifers.finish(duration, state), 0.0};
    advance_water_tracers(wells, transport, cells.earlier_in_place(), duration, state);

    const Phases balance = balances(state, duration, sums.gain + returned, sums.pore_volume);
    for (StepRecord& record : std::span(pressure.records()).subspan(kept_records)) {
      record.time = state.time + duration;
      record.water_balance = balance.water;
      record.oil_balance = balance.oil;
    }
    kept_records = pressure.records().size();
  }

  CellHistory cells;
  StepControl control;
  std::size_t kept_records = 0;
};

Simulation::Simulation(std::shared_ptr<const Case> model, SimulationOptions options)
    : implementation_(std::make_unique<Implementation>(std::move(model), std::move(options))) {}

Simulation::~Simulation() = default;

bool Simulation::finished() const {
  return period() == model().schedule.periods.size();
}
void Simulation::advance() {
  implementation_->advance();
}
std::size_t Simulation::period() const {
  return implementation_->period;
}
const Case& Simulation::model() const {
  return *implementation_->model;
}
const State& Simulation::state() const {
  return implementation_->state;
}
std::span<const StepRecord> Simulation::steps() const {
  return implementation_->pressure.records();
}
const Timings& Simulation::timings() const {
  return implementation_->pressure.timings();
}
FlowStep Simulation::last_step() const {
  return implementation_->pressure.step();
}
FlowStep Simulation::probe(double duration) {
  return implementation_->probe(duration);
}

PressureSystem Simulation::take_system() && {
  return implementation_->pressure.take_system();
}

std::vector<Phases> Simulation::face_rates() const {
  std::vector<Phases> rates;
  if (implementation_->stepped) rates = implementation_->transport.rates();
  rates.resize(model().grid.faces.size());
  return rates;
}

}  // namespace porograph
