#include "wells/wells.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "wells/group_control.hpp"

namespace porograph {
namespace {

WellControl control_of(const Well& well) {
  if (well.mode == WellMode::pressure) return WellControl::pressure;
  return well.mode == WellMode::rate ? well.limited_by : WellControl::none;
}

void set_rates(const Well& well, Phases surface, WellFlow& rate) {
  const bool injector = well.settings->injector;
  const double reservoir = measured_rate(RateKind::reservoir, surface, well.mean_shrinkage);
  rate.produced = injector ? Phases{} : surface;
  rate.reservoir_produced = injector ? 0.0 : reservoir;
  rate.injected = injector ? surface.water : 0.0;
  rate.reservoir_injected = injector ? reservoir : 0.0;
}

}  // namespace

void Wells::begin(const Model& model, const Controls& controls, const Settings& settings,
                  const State& state, std::span<double> pressure) {
  model_ = &model;
  controls_ = &controls;
  settings_ = &settings;
  changed_ = state.last_step == unlimited || controls.groups != state.controls->groups;
  wells_.resize(state.wells.size());
  auto first_edge = static_cast<Index>(model.grid.faces.size());
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    Well& well = wells_[at];
    const WellState& last = state.wells[at];
    well.node = model.grid.cell_count() + static_cast<Index>(at);
    well.settings = &controls.wells.at(at);
    well.take(controls, state, at);
    well.resume(last, first_edge);
    first_edge += static_cast<Index>(last.connections.size());
    changed_ |= well.changed;

    const Index cell = well.completions.empty() ? 0 : well.completions.front().cell;
    well.mean_shrinkage = shrinkage_at(model.pvt_of(cell), state.mean_pressure);
    pressure[well.node] = last.mode == WellMode::off ? pressure[cell] : last.pressure;
  }
}

void Wells::apply_limits() {
  for (Well& well : wells_) well.apply_own_limits();
  apply_group_limits(controls_->groups, wells_);
}

void Wells::evaluate(const CellFlows& cells) {
  for (Well& well : wells_) {
    well.evaluate(cells);
    if (!well.undecided) continue;
    well.apply_own_limits();
    well.choose_mode();
  }
  apply_limits();
  for (Well& well : wells_) {
    if (std::exchange(well.undecided, false)) well.choose_mode();  // Under its groups' limits too.
  }
}

void Wells::assemble(PressureSystem& system) {
  std::fill(system.conductance.begin() + std::ssize(model_->grid.faces), system.conductance.end(),
            0.0);
  system.fixed.clear();
  for (Well& well : wells_) well.assemble(system);
}

Wells::Review Wells::review(const PressureSolution& solution) {
  for (Well& well : wells_) well.observe(solution.flux.edges());
  apply_limits();
  bool switched = false;
  for (Well& well : wells_)
    switched |= well.switch_controls(solution.pressure, settings_->most_switches);
  if (switched) {
    apply_limits();
    return Review::switched;
  }
  const auto misses = [this](const Well& well) { return misses_target(well); };
  return std::ranges::any_of(wells_, misses) ? Review::retargeted : Review::settled;
}

std::vector<Junction> Wells::junctions(const FluidFields& cells, double duration) const {
  std::vector<Junction> junctions(wells_.size());
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    const Well& well = wells_[at];
    if (well.mode == WellMode::off) continue;
    Junction& junction = junctions[at];
    junction.shrinkage = cells.shrinkage[well.perforations.front().cell];
    junction.water_fraction = well.yield.water / well.yield.total();
    const double volume = std::max(well.flow, 0.0) * duration;
    if (!well.settings->injector) {
      junction.offtake = volume;
    } else {
      const bool on_target = well.mode == WellMode::rate && !misses_target(well);
      junction.water_supply = well.yield.water * (on_target ? well.limit * duration : volume);
    }
  }
  return junctions;
}

bool Wells::meet_targets(const SaturationTransport& transport, double duration) {
  for (Well& well : wells_) {
    if (well.mode == WellMode::off || well.settings->injector || !(well.flow > 0.0)) continue;
    const Phases held = transport.held(well.node);
    const Phases found =
        (1.0 / (well.flow * duration)) * Phases{std::max(held.water, 0.0), std::max(held.oil, 0.0)};
    if (!(found.total() > 0.0)) continue;
    well.yield_error += found - well.yield;
    well.yield = found;
  }
  apply_limits();
  bool met = true;
  for (Well& well : wells_) {
    if (!misses_target(well)) continue;
    well.mode = WellMode::rate;
    met = false;
  }
  return met;
}

std::vector<Transfer> Wells::shortfalls(const SaturationTransport& transport) const {
  std::vector<Transfer> transfers;
  for (const Well& well : wells_) {
    if (well.settings->injector || well.miss() == 0.0 || misses_target(well)) continue;
    const auto inflow = [&](const Well::Perforation& perforation) {
      // Rounding may leave a phase that does not flow a little below zero.
      const Phases moved = perforation.flux > 0.0 ? transport.moved(perforation.edge) : Phases{};
      return Phases{std::max(moved.water, 0.0), std::max(moved.oil, 0.0)};
    };
    Phases inflows{1e-200, 1e-200};
    for (const Well::Perforation& perforation : well.perforations) inflows += inflow(perforation);
    const Phases share = (well.limit / well.flow - 1.0) * transport.held(well.node) / inflows;
    for (const Well::Perforation& perforation : well.perforations) {
      const Phases wanted = share * inflow(perforation);
      const Phases spare = 0.1 * transport.held(perforation.cell);
      if (std::abs(wanted.total()) > spare.total()) continue;
      transfers.push_back({perforation.edge,
                           {std::min(wanted.water, spare.water), std::min(wanted.oil, spare.oil)}});
    }
  }
  return transfers;
}

void Wells::describe(std::span<const double> pressure, std::span<WellState> states) const {
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    const Well& well = wells_[at];
    WellState& state = states[at];
    const bool off = well.mode == WellMode::off;
    const double per_uptime = off ? 0.0 : 1.0 / well.efficiency;
    state.status = well.mode == WellMode::idle ? WellStatus::stopped : well.status;
    state.control = control_of(well);
    state.pressure = off ? 0.0 : pressure[well.node];
    state.efficiency = well.efficiency;
    state.mode = well.mode;
    state.allowed = well.status;
    state.flow = well.flow;
    state.yield = well.yield;
    state.yield_error = well.yield_error;
    set_rates(well, per_uptime * well.flow * well.yield, state.rate);
    state.completions.clear();
    for (const Well::Perforation& perforation : well.perforations) {
      const double flux = per_uptime * perforation.flux;
      state.completions.push_back({well.completions[state.completions.size()], perforation.blocked,
                                   per_uptime * perforation.conductance,
                                   state.pressure + perforation.head, flux, flux * well.yield});
    }
  }
}

void Wells::count(const SaturationTransport& transport, double duration,
                  std::span<WellState> states) const {
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    const Well& well = wells_[at];
    if (well.mode == WellMode::off) continue;
    WellState& state = states[at];
    const double uptime = well.efficiency * duration;
    Phases surface;
    for (std::size_t k = 0; k < well.perforations.size(); ++k) {
      state.completions[k].rate = (1.0 / uptime) * transport.moved(well.perforations[k].edge);
      surface += well.direction() * state.completions[k].rate;
    }
    if (!(well.flow > 0.0)) surface = {};
    set_rates(
        well,
        {std::max(surface.water, 0.0), well.settings->injector ? 0.0 : std::max(surface.oil, 0.0)},
        state.rate);
  }
}

}  // namespace porograph
