#include "engine/wells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/group_control.hpp"

namespace porograph {
namespace {

/// A target is near enough for the pressure equation when it is met to this share.
constexpr double target_tolerance = 2e-3;

WellControl control_of(const Well& well) {
  if (well.mode == Well::Mode::pressure) return WellControl::pressure;
  return well.mode == Well::Mode::rate ? well.limited_by : WellControl::none;
}

/// By more than the error in a pressure, so that a well which has merely run down stays open.
bool runs_backwards(const Well& well, double pressure) {
  return well.mode == Well::Mode::idle && well.status == WellStatus::open &&
         well.direction() * (pressure - well.settings->pressure_limit) < -2e-3 * pressure;
}

void set_rates(const Well& well, Phases surface, WellFlow& rate) {
  const bool injector = well.settings->injector;
  const double reservoir = (surface / well.mean_shrinkage).total();
  rate.produced = injector ? Phases{} : surface;
  rate.reservoir_produced = injector ? 0.0 : reservoir;
  rate.injected = injector ? surface.water : 0.0;
  rate.reservoir_injected = injector ? reservoir : 0.0;
}

}  // namespace

Wells::Wells(const Case& model)
    : model_(&model),
      wells_(model.schedule.well_names.size()),
      closures_(wells_.size()),
      undecided_(wells_.size()) {
  std::vector<std::map<Index, Index>> perforations(wells_.size());
  const Operations* seen = nullptr;
  for (const Period& period : model.schedule.periods) {
    if (std::exchange(seen, period.operations.get()) == period.operations.get()) continue;
    for (std::size_t well = 0; well < wells_.size(); ++well) {
      for (const Completion& completion : seen->wells[well].completions) {
        perforations[well].try_emplace(completion.cell);
      }
    }
  }
  std::vector<Edge> links;
  Index node = model.grid.cell_count();
  for (std::size_t well = 0; well < wells_.size(); ++well) {
    wells_[well].node = node++;
    for (auto& [cell, edge] : perforations[well]) {
      edge = static_cast<Index>(model.grid.faces.size() + links.size());
      links.push_back({cell, wells_[well].node});
    }
  }
  links.insert(links.begin(), model.grid.faces.begin(), model.grid.faces.end());
  graph_ = std::make_shared<Graph>(node, std::move(links));
  edges_ = std::make_shared<decltype(perforations)>(std::move(perforations));
}

void Wells::begin_period(const Period& period) {
  for (const Index well : period.reopened_wells) closures_[well] = {};
  operations_ = period.operations.get();
  apply_settings();
}

void Wells::apply_settings() {
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    Well& well = wells_[at];
    const WellSettings& settings = operations_->wells[at];
    std::vector<Well::Perforation> perforations;
    for (const Completion& completion : settings.completions) {
      if (completion.factor > 0.0 && !closures_[at].completions.contains(completion.number)) {
        perforations.push_back(
            {.completion = completion, .edge = (*edges_)[at].at(completion.cell)});
      }
    }
    double efficiency = settings.efficiency;
    for (Index group = settings.group; group != no_index;
         group = operations_->groups[group].parent) {
      efficiency *= operations_->groups[group].efficiency;
    }
    WellStatus status = settings.status;
    if (closures_[at].well && status == WellStatus::open) status = settings.status_when_closed;
    if (perforations.empty() || efficiency == 0.0) status = WellStatus::shut;
    if (status == WellStatus::shut) perforations.clear();

    const auto completion = &Well::Perforation::completion;
    const bool same_well =
        well.settings != nullptr && well.settings->injector == settings.injector &&
        std::ranges::equal(perforations, well.perforations, {}, completion, completion);
    if (!same_well) {
      well.perforations = std::move(perforations);
      well.yield_error = {};
    }
    if (!same_well || *well.settings != settings || well.status != status ||
        well.efficiency != efficiency) {
      undecided_[at] = changed_ = true;
    }
    well.settings = &settings;
    well.status = status;
    well.efficiency = efficiency;
  }
  changed_ |= std::exchange(groups_, operations_->groups) != operations_->groups;
}

void Wells::begin_step(double mean_pressure, std::span<double> pressure) {
  for (Well& well : wells_) {
    well.switches = 0;
    if (well.perforations.empty()) continue;
    const Index cell = well.perforations.front().completion.cell;
    const PvtRegion& pvt = model_->pvt_of(cell);
    well.mean_shrinkage = {pvt.water.at(mean_pressure).shrinkage,
                           pvt.oil.at(mean_pressure).shrinkage};
    if (well.mode == Well::Mode::off) pressure[well.node] = pressure[cell];
  }
}

void Wells::apply_limits() {
  for (Well& well : wells_) well.apply_own_limits();
  apply_group_limits(operations_->groups, wells_);
}

void Wells::evaluate(std::span<const CellFlow> cells, std::span<const double> pressure) {
  bool chosen = false;
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    Well& well = wells_[at];
    well.evaluate(*model_, cells, pressure);
    if (!undecided_[at]) continue;
    well.apply_own_limits();
    well.choose_mode();
    chosen = true;
  }
  apply_limits();
  for (std::size_t at = 0; at < wells_.size() && chosen; ++at) {
    if (undecided_[at]) wells_[at].choose_mode();  // Now under its groups' limits too.
    undecided_[at] = false;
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
  for (Well& well : wells_) switched |= well.switch_controls(solution.pressure);
  if (switched) {
    apply_limits();
    return Review::switched;
  }
  const auto misses = [](const Well& well) { return well.miss() > target_tolerance; };
  return std::ranges::any_of(wells_, misses) ? Review::retargeted : Review::settled;
}

std::vector<Junction> Wells::junctions(const FluidFields& cells, double duration) const {
  std::vector<Junction> junctions(wells_.size());
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    const Well& well = wells_[at];
    if (well.mode == Well::Mode::off) continue;
    Junction& junction = junctions[at];
    junction.shrinkage = cells.shrinkage[well.perforations.front().completion.cell];
    junction.water_fraction = well.yield.water / well.yield.total();
    const double volume = std::max(well.flow, 0.0) * duration;
    if (!well.settings->injector) {
      junction.offtake = volume;
    } else {
      const bool on_target = well.mode == Well::Mode::rate && well.miss() <= target_tolerance;
      junction.water_supply = well.yield.water * (on_target ? well.limit * duration : volume);
    }
  }
  return junctions;
}

bool Wells::meet_targets(const SaturationTransport& transport, double duration) {
  for (Well& well : wells_) {
    if (well.mode == Well::Mode::off || well.settings->injector || !(well.flow > 0.0)) continue;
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
    if (well.miss() <= target_tolerance) continue;
    well.mode = Well::Mode::rate;
    met = false;
  }
  return met;
}

void Wells::trim_to_targets(SaturationTransport& transport) const {
  for (const Well& well : wells_) {
    if (well.settings->injector || well.miss() == 0.0 || well.miss() > target_tolerance) continue;
    const auto inflow = [&](const Well::Perforation& perforation) {
      return perforation.flux > 0.0 ? transport.moved(perforation.edge) : Phases{};
    };
    Phases inflows{1e-200, 1e-200};
    for (const Well::Perforation& perforation : well.perforations) inflows += inflow(perforation);
    const Phases share = (well.limit / well.flow - 1.0) * transport.held(well.node) / inflows;
    for (const Well::Perforation& perforation : well.perforations) {
      const Phases wanted = share * inflow(perforation);
      const Phases spare = 0.1 * transport.held(perforation.completion.cell);
      if (std::abs(wanted.total()) > spare.total()) continue;
      transport.move(perforation.edge,
                     {std::min(wanted.water, spare.water), std::min(wanted.oil, spare.oil)});
    }
  }
}

void Wells::describe(std::span<const double> pressure, std::span<WellState> states) const {
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    const Well& well = wells_[at];
    WellState& state = states[at];
    const bool off = well.mode == Well::Mode::off;
    const double per_uptime = off ? 0.0 : 1.0 / well.efficiency;
    state.status = well.mode == Well::Mode::idle ? WellStatus::stopped : well.status;
    state.control = control_of(well);
    state.pressure = off ? 0.0 : pressure[well.node];
    state.efficiency = well.efficiency;
    set_rates(well, per_uptime * well.flow * well.yield, state.rate);
    state.completions.clear();
    for (const Well::Perforation& perforation : well.perforations) {
      const double flux = per_uptime * perforation.flux;
      state.completions.push_back({perforation.completion.cell,
                                   per_uptime * perforation.conductance,
                                   state.pressure + perforation.head, flux, flux * well.yield});
    }
  }
}

void Wells::finish(const SaturationTransport& transport, std::span<const double> pressure,
                   double duration, std::span<WellState> states) {
  describe(pressure, states);
  changed_ = false;
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    const Well& well = wells_[at];
    if (well.mode == Well::Mode::off) continue;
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
    state.total.produced += uptime * state.rate.produced;
    state.total.injected += uptime * state.rate.injected;
    state.total.reservoir_produced += uptime * state.rate.reservoir_produced;
    state.total.reservoir_injected += uptime * state.rate.reservoir_injected;
  }
}

void Wells::supervise(const State& state, const Monitor& monitor) {
  bool closed = false;
  for (std::size_t at = 0; at < wells_.size(); ++at) {
    const Well& well = wells_[at];
    const auto tell = [&](std::string_view news) {
      monitor.warn(fmt::format("day {:g}: well {} {}", state.time / units::day,
                               model_->schedule.well_names[at], news));
    };
    if (runs_backwards(well, state.wells[at].pressure)) {
      tell(fmt::format("closed until the deck opens it again: at its pressure limit it would {}",
                       well.settings->injector ? "produce" : "inject"));
      closed = closures_[at].well = true;
      continue;
    }
    if (well.status != WellStatus::open || well.settings->injector) continue;
    std::vector<Completion> completions;
    completions.reserve(well.perforations.size());
    for (const Well::Perforation& perforation : well.perforations)
      completions.push_back(perforation.completion);
    if (const auto news = check_economic_limits(well.settings->economic, state.wells[at],
                                                completions, closures_[at])) {
      tell(*news);
      closed = true;
    }
  }
  if (closed) apply_settings();
}

}  // namespace porograph
