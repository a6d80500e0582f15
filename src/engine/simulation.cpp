#include "engine/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "core/stopwatch.hpp"
#include "engine/aquifers.hpp"
#include "engine/step_control.hpp"
#include "engine/water_tracers.hpp"
#include "engine/wells.hpp"
#include "proposal/classical.hpp"

namespace porograph {
namespace {

double knob(const char* name, double value) {
  return getenv(name) ? atof(getenv(name)) : value;
}
/// Mobilities are taken at saturations extrapolated this far into the step.
const double mobility_time = knob("THETA", 0.5);
/// The equation is linearised again if a fluid property, or a well's flow, moved by this share.
constexpr double linearisation_tolerance = 5e-3;
constexpr int most_linearisations = 6;
constexpr int most_retargets = 12;
constexpr int most_transports = 8;

/// Sums over the cells at the end of a step.
struct CellSums {
  Phases gain;
  Phases in_place;
  double pore_volume = 0.0;
  double surprise = 0.0;
  double weight = 0.0;
  double weighted_pressure = 0.0;

  CellSums operator+(const CellSums& other) const {
    return {gain + other.gain,
            in_place + other.in_place,
            pore_volume + other.pore_volume,
            surprise + other.surprise,
            weight + other.weight,
            weighted_pressure + other.weighted_pressure};
  }
  /// The mean pressure is weighted by oil, or by pore volume where there is none at all.
  void add_pressure(double pressure, double volume, double saturation) {
    const double oil = volume * (1.0 - saturation + 1e-12);
    weight += oil;
    weighted_pressure += oil * pressure;
  }
  double mean_pressure() const { return weighted_pressure / weight; }
};

}  // namespace

class Simulation::Implementation {
 public:
  Implementation(std::shared_ptr<const Case> given, SimulationOptions chosen)
      : model(std::move(given)),
        options(std::move(chosen)),
        reservoir(*model),
        wells(*model),
        aquifers(*model),
        system(wells.graph()),
        solver(options.make_preconditioner ? options.make_preconditioner() : nullptr),
        transport(*system.graph, model->grid.transmissibility, model->saturation_functions),
        mean_pressure(set_initial_state()),
        control(options.step_scale, mean_pressure) {
    validate_tolerance(options.tolerance);
    if (!(options.step_scale >= 1e-3 && options.step_scale <= 1.0)) {
      throw InputError(
          fmt::format("the step scale is {}; expected 0.001 to 1", options.step_scale));
    }
    if (!options.proposer) options.proposer = std::make_shared<HistoryProposer>();
  }

  void advance() {
    const std::vector<Period>& periods = model->schedule.periods;
    const Period& current = periods.at(period);
    const double length = current.end - state.time;
    wells.begin_period(current);
    while (state.time < current.end) {
      options.monitor.progress("simulating", state.time / periods.back().end);
      if (wells.changed()) control.restart(length);
      const double remaining = current.end - state.time;
      double duration = control.next(remaining, std::min(length, current.longest_step));
      while (!try_step(duration)) duration = control.next(remaining, duration / options.step_scale);
      state.time = duration == remaining ? current.end : state.time + duration;
      wells.supervise(state, options.monitor);
    }
    if (++period == periods.size()) options.monitor.progress("simulating", 1.0);
  }

  FlowStep probe(double duration) {
    const std::vector<Period>& periods = model->schedule.periods;
    if (periods.empty()) throw InputError("the case has no time steps; add DATES or TSTEP");
    const Wells kept = wells;
    const std::size_t recorded = steps.size();
    wells.begin_period(periods[std::min(period, periods.size() - 1)]);
    begin_step(duration, 0.0);
    suspect = true;
    solve_pressure(duration);
    wells.describe(solution->pressure, state.wells);
    wells = kept;
    steps.resize(recorded);
    reservoir.evaluate(pressure);
    return {*problem, *solution, duration};
  }

  std::shared_ptr<const Case> model;
  SimulationOptions options;
  State state;
  std::size_t period = 0;
  std::vector<StepRecord> steps;
  Timings timings;

  ReservoirEquations reservoir;
  Wells wells;
  Aquifers aquifers;
  PressureSystem system;
  PressureSolver solver;
  SaturationTransport transport;
  std::optional<PressureStep> problem;
  const PressureSolution* solution = nullptr;
  double last_duration = 0.0;

 private:
  double set_initial_state() {
    state.pressure = pressure = model->initial_pressure;
    state.saturation = model->initial_saturation;
    pressure.resize(system.node_count(), pressure.front());
    trend.resize(state.pressure.size());
    reservoir.evaluate(pressure);
    CellSums sums;
    state.in_place.reserve(trend.size());
    state.pore_volume.reserve(trend.size());
    for (std::size_t cell = 0; cell < trend.size(); ++cell) {
      const CellFluid& fluid = reservoir.fluids()[cell];
      const double water = state.saturation[cell];
      state.in_place.push_back(fluid.pore_volume * Phases{water, 1.0 - water} * fluid.shrinkage);
      state.pore_volume.push_back(fluid.pore_volume);
      sums.add_pressure(pressure[cell], fluid.pore_volume, water);
    }
    WellFlow none;
    for (const Tracer& tracer : model->tracers) {
      state.tracer_concentration.push_back(tracer.initial_concentration);
      state.tracer_concentration.back().resize(trend.size());
    }
    none.tracer_produced = none.tracer_injected = std::vector<double>(model->tracers.size());
    state.wells.resize(wells.all().size());
    for (WellState& well : state.wells) well.rate = well.total = none;
    state.aquifers = aquifers.initial_states();
    return sums.mean_pressure();
  }

  void extrapolate(double ahead) {
    guess.resize(trend.size());
    parallel_ranges(guess.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t cell = begin; cell < end; ++cell) {
        const auto value = static_cast<float>(state.saturation[cell] + ahead * trend[cell]);
        guess[cell] = std::min(std::max(value, 0.0F), 1.0F);
      }
    });
  }

  void begin_step(double duration, double mobility_share) {
    const double end = state.time + duration;
    wells.begin_step(mean_pressure, pressure);
    problem.emplace(PressureStep{system, model->grid, state.saturation, pressure, end,
                                 model->schedule.periods.back().end - end, options.tolerance,
                                 wells.changed()});
    for (const Well& well : wells.all()) system.datum[well.node] = pressure[well.node];
    suspect |= wells.changed();
    solution = nullptr;
    mobility_ahead = mobility_share * duration;
    linearise(pressure, duration);
  }

  void linearise(std::span<const double> around, double duration) {
    const Stopwatch stopwatch;
    extrapolate(mobility_ahead);
    reservoir.assemble(around, guess, state.in_place, duration, system);
    aquifers.assemble(state, duration, reservoir.flows(), system);
    wells.evaluate(reservoir.flows(), around);
    // When nothing flows, the bound is relative to the flux of this pressure drop on every edge.
    const double least_drop = std::max(1e-2, 1e-6 / options.tolerance);
    system.flux_floor = least_drop * std::sqrt(reservoir.total_conductance());
    timings.assembly += stopwatch.seconds();
  }

  /// One certified solve: from a fresh proposal, or from the last solution if `resume`.
  void solve(bool resume) {
    const Stopwatch stopwatch;
    wells.assemble(system);
    proposal.cycles = 0;
    if (resume) {
      solution = &solver.solve(system, options.tolerance, solution->pressure);
    } else {
      proposal.pressure.resize(pressure.size());
      proposal.flux.clear();
      options.proposer->propose(*problem, proposal);
      solution = &solver.solve(system, options.tolerance, proposal.pressure, proposal.flux);
    }
    const BalancedFlux& flux = solution->flux;
    steps.push_back({problem->time, proposal.name, solution->iterations + proposal.cycles,
                     solution->certificate.relative_bound,
                     system.continuity_defect(flux.edges(), flux.stored())});
    if (getenv("TRACE"))
      printf("t %.2f its %d bound %.4f\n", problem->time / units::day, solution->iterations,
             solution->certificate.relative_bound);
    timings.pressure += stopwatch.seconds();
  }

  /// Solves until every well is on the control that binds it.
  void settle_controls() {
    int retargets = 0;
    for (bool resume = solution != nullptr;;) {
      solve(resume);
      const Wells::Review review = wells.review(*solution);
      if (review == Wells::Review::settled) return;
      resume = review == Wells::Review::retargeted;
      if (resume && ++retargets == most_retargets) return;
    }
  }

  /// Solves until the equation, linearised about its solution, gives that solution back. Leaves
  /// the fluids evaluated there.
  void solve_pressure(double duration) {
    std::vector<Well> before;
    for (int pass = 1;; ++pass) {
      settle_controls();
      const Stopwatch stopwatch;
      const double change = reservoir.evaluate(solution->pressure);
      timings.assembly += stopwatch.seconds();
      bool moved = pass == 1 && suspect;
      if (pass > 1) moved = largest_change(before, wells.all()) > linearisation_tolerance;
      if (pass == 2) suspect = moved;
      if ((!moved && change < linearisation_tolerance) || pass == most_linearisations) return;
      before.assign(wells.all().begin(), wells.all().end());
      linearise(solution->pressure, duration);
    }
  }

  /// In the flux of any well's perforations, relative to that well's or to the mean well's.
  static double largest_change(std::span<const Well> before, std::span<const Well> after) {
    double change = 0.0;
    double flux = 1e-30;
    for (std::size_t at = 0; at < after.size(); ++at) {
      for (std::size_t k = 0; k < after[at].perforations.size(); ++k) {
        change += std::abs(after[at].perforations[k].flux - before[at].perforations[k].flux);
        flux += std::abs(after[at].perforations[k].flux);
      }
    }
    return change / flux;
  }

  bool move_fluid(double duration, bool new_pattern) {
    const Stopwatch stopwatch;
    extrapolate(duration);
    const bool converged =
        transport.advance({solution->flux, duration, reservoir.fluids(),
                           wells.junctions(reservoir.fluids(), duration), state.in_place, guess,
                           reservoir.buoyancy(), new_pattern},
                          aquifers.supplies(system, solution->flux, duration));
    timings.transport += stopwatch.seconds();
    return converged;
  }

  bool solve_step(double duration) {
    begin_step(duration, mobility_time);
    for (int pass = 0; pass < most_transports; ++pass) {
      solve_pressure(duration);
      if (!move_fluid(duration, pass == 0 && wells.changed())) return false;
      if (wells.meet_targets(transport, duration)) break;
      if (pass + 1 == most_transports && duration > 0.1 * units::day) return false;
    }
    wells.trim_to_targets(transport);
    return true;
  }

  CellSums sum_cells() {
    new_saturation.resize(trend.size());
    new_in_place.resize(trend.size());
    return parallel_sum(trend.size(), [&](std::size_t begin, std::size_t end) {
      CellSums sums;
      for (std::size_t cell = begin; cell < end; ++cell) {
        const double volume = reservoir.fluids()[cell].pore_volume;
        const double saturation = new_saturation[cell] =
            transport.saturation(static_cast<Index>(cell), reservoir.fluids()[cell]);
        const Phases held = new_in_place[cell] = transport.held(static_cast<Index>(cell));
        sums.gain += held - state.in_place[cell];
        sums.in_place += held;
        sums.pore_volume += volume;
        sums.surprise += volume * std::abs(saturation - guess[cell]);
        sums.add_pressure(solution->pressure[cell], volume, saturation);
      }
      return sums;
    });
  }

  bool try_step(double duration) {
    const Wells kept = wells;
    const bool solved = solve_step(duration);
    if (!solved && !control.shorten(duration)) {
      throw ConvergenceError(
          fmt::format("transport does not converge on day {:g}, even in a step of {:g} s",
                      state.time / units::day, duration));
    }
    if (solved) {
      const CellSums sums = sum_cells();
      StepChange change{duration, sums.surprise / sums.pore_volume, sums.mean_pressure(), {}};
      for (const Well& well : wells.all()) change.well_rates.push_back(well.flow * well.yield);
      if (control.accept(change, wells.all())) {
        keep_step(duration, sums);
        return true;
      }
    }
    wells = kept;
    reservoir.evaluate(pressure);
    suspect = true;
    return false;
  }

  void keep_step(double duration, const CellSums& sums) {
    options.proposer->accept(*problem, solution->pressure);
    last_duration = duration;
    wells.finish(transport, solution->pressure, duration, state.wells);
    if (options.on_step) options.on_step({*problem, *solution, duration});

    const double inverse_duration = 1.0 / duration;
    parallel_ranges(trend.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t cell = begin; cell < end; ++cell) {
        trend[cell] =
            static_cast<float>((new_saturation[cell] - state.saturation[cell]) * inverse_duration);
        state.saturation[cell] = new_saturation[cell];
        state.pressure[cell] = solution->pressure[cell];
        state.pore_volume[cell] = reservoir.fluids()[cell].pore_volume;
      }
    });
    pressure = solution->pressure;
    state.in_place.swap(new_in_place);
    mean_pressure = sums.mean_pressure();
    const double returned = aquifers.finish(duration, state);
    advance_water_tracers(wells, transport, new_in_place, duration, state);
    record_balances(duration, sums.gain + Phases{returned, 0.0}, sums.in_place.total());
  }

  /// Sets what the cells gained against what the wells and aquifers report.
  void record_balances(double duration, Phases error, double in_place) {
    double throughput = 0.0;
    for (const WellState& well : state.wells) {
      const double uptime = well.efficiency * duration;
      error += uptime * (well.rate.produced - Phases{well.rate.injected, 0.0});
      throughput += uptime * (well.rate.produced.total() + well.rate.injected);
    }
    for (const AquiferState& aquifer : state.aquifers) {
      error.water -= duration * aquifer.rate;
      throughput += duration * std::abs(aquifer.rate);
    }
    throughput = std::max(throughput, 1e-4 * in_place);
    for (StepRecord& record : std::span(steps).subspan(kept_records)) {
      record.time = problem->time;
      record.water_balance = std::abs(error.water) / throughput;
      record.oil_balance = std::abs(error.oil) / throughput;
    }
    kept_records = steps.size();
  }

  std::vector<double> pressure;  ///< For each node.
  std::vector<float> trend;      ///< Of each cell's saturation, 1/s.
  std::vector<float> guess;
  std::vector<double> new_saturation;
  std::vector<Phases> new_in_place;
  double mean_pressure;
  StepControl control;
  Proposal proposal;
  double mobility_ahead = 0.0;
  bool suspect = true;  ///< Whether the last pressure may give the wrong upwind cells.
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
  return implementation_->steps;
}
const Timings& Simulation::timings() const {
  return implementation_->timings;
}
FlowStep Simulation::probe(double duration) {
  return implementation_->probe(duration);
}

FlowStep Simulation::last_step() const {
  if (implementation_->last_duration == 0.0) throw std::logic_error("no step has been taken");
  return {*implementation_->problem, *implementation_->solution, implementation_->last_duration};
}

std::vector<Phases> Simulation::face_rates() const {
  std::vector<Phases> rates(model().grid.faces.size());
  const double duration = implementation_->last_duration;
  for (std::size_t face = 0; face < rates.size() && duration > 0.0; ++face) {
    rates[face] = (1.0 / duration) * implementation_->transport.moved()[face];
  }
  return rates;
}

}  // namespace porograph
