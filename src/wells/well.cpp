#include "wells/well.hpp"

#include <algorithm>
#include <cmath>

namespace porograph {

double Well::content(RateKind kind) const {
  return measured_rate(kind, yield, mean_shrinkage);
}

void Well::resume(const WellState& last, Index first_edge) {
  perforations.clear();
  for (const Completion& completion : completions) {
    Perforation perforation{completion.cell, first_edge + last.connection_at(completion.cell)};
    if (same_flow_path) {
      perforation.blocked = last.completions[perforations.size()].blocked;
      perforation.flux = last.efficiency * last.completions[perforations.size()].flux;
    }
    perforations.push_back(perforation);
  }
  mode = last.mode;
  undecided = changed;
  switches = 0;
  flow = last.flow;
  potential = 0.0;
  yield = last.yield;
  yield_error = same_flow_path ? last.yield_error : Phases{};
}

void Well::evaluate(const CellFlows& cells) {
  if (status == WellStatus::shut) return;
  const std::span<const double> pressure = cells.pressure;
  // If none flows yet, the perforations count as they would.
  const bool flows = std::ranges::any_of(
      perforations, [&](const Perforation& at) { return direction() * at.flux > 0.0; });
  flows_.clear();
  for (Perforation& perforation : perforations) {
    const CellFlow cell = cells[perforation.cell];
    const double factor = efficiency * completions[flows_.size()].factor;
    // As all of the engine's matrix, it is in single precision.
    perforation.conductance = static_cast<float>(perforation_conductance(factor, cell));
    flows_.push_back({cell, flows ? perforation.flux : direction() * perforation.conductance});
  }
  heads_.resize(flows_.size());
  wellbore_heads(cells.model, *settings, pressure[node], completions, flows_, heads_);
  for (std::size_t at = 0; at < heads_.size(); ++at) perforations[at].head = heads_[at];

  const Phases mixed = well_yield<double>(settings->injector, flows_);
  yield = {std::max(mixed.water + yield_error.water, 0.5 * mixed.water),
           std::max(mixed.oil + yield_error.oil, 0.5 * mixed.oil)};
  yield_error = yield - mixed;

  potential = 0.0;
  for (const Perforation& perforation : perforations) {
    const double drawdown =
        pressure[perforation.cell] - settings->pressure_limit - perforation.head;
    const double along = direction() * perforation.conductance * drawdown;
    potential += settings->crossflow ? along : std::max(along, 0.0);
  }
}

void Well::apply_own_limits() {
  limit = unlimited;
  limited_by = WellControl::none;
  if (status == WellStatus::shut) return;
  const RateLimits limits = own_limits(*settings, mean_shrinkage);
  for (const auto& [member, kind, control] : kinds_of_limit) {
    if (!(efficiency * limits.*member < limit * content(kind))) continue;
    limit = efficiency * limits.*member / content(kind);
    limited_by = control;
  }
}

void Well::choose_mode() {
  for (Perforation& perforation : perforations) perforation.blocked = false;
  if (status == WellStatus::shut) {
    mode = WellMode::off;
  } else if (status == WellStatus::stopped) {
    mode = WellMode::idle;
  } else {
    mode = potential > limit ? WellMode::rate : WellMode::pressure;
  }
  flow = flowing() ? std::clamp(potential, 0.0, limit) : 0.0;
}

void Well::assemble(PressureSystem& system) {
  if (mode == WellMode::rate && limit == unlimited) mode = WellMode::pressure;
  assembled_flow = mode == WellMode::rate ? limit : 0.0;
  if (mode != WellMode::pressure && !perforations.empty()) {
    // A free node needs a way in or out. With no flow, the perforation that would flow first
    // gives the well its pressure and carries nothing.
    if (std::ranges::all_of(perforations, &Perforation::blocked)) perforations[0].blocked = false;
  }
  for (const Perforation& perforation : perforations) {
    system.conductance[perforation.edge] = perforation.blocked ? 0.0 : perforation.conductance;
    system.drive[perforation.edge] = -perforation.head;
  }
  system.source[node] = -direction() * assembled_flow;
  if (mode == WellMode::pressure) system.datum[node] = settings->pressure_limit;
  if (mode == WellMode::pressure || mode == WellMode::off) system.fixed.push_back(node);
}

void Well::observe(std::span<const double> flux) {
  flow = 0.0;
  for (Perforation& perforation : perforations)
    flow += direction() * (perforation.flux = flux[perforation.edge]);
  if (mode != WellMode::pressure) flow = assembled_flow;
}

bool Well::switch_controls(std::span<const double> pressure, int most_switches) {
  if (mode == WellMode::off) return false;
  const bool patient = switches < most_switches;
  const WellMode before = mode;
  const bool past_pressure_limit = direction() * (pressure[node] - settings->pressure_limit) < 0.0;
  bool changed = false;
  if (!settings->crossflow) {
    const auto is_open = [](const Perforation& perforation) { return !perforation.blocked; };
    auto open = std::ranges::count_if(perforations, is_open);
    for (Perforation& perforation : perforations) {
      const double drawdown = pressure[perforation.cell] - pressure[node] - perforation.head;
      const bool block = perforation.blocked ? direction() * drawdown <= 0.0 || !patient
                                             : direction() * perforation.flux < 0.0 &&
                                                   (mode == WellMode::pressure || open > 1);
      if (block == perforation.blocked) continue;
      perforation.blocked = block;
      open += block ? -1 : 1;
      changed = true;
    }
  }
  const bool can_flow_again =
      mode == WellMode::idle && status == WellStatus::open && !past_pressure_limit;
  if (patient && (can_flow_again || (mode == WellMode::rate && past_pressure_limit))) {
    mode = WellMode::pressure;
  } else if (mode == WellMode::pressure && flow > limit * (1.0 + 1e-9)) {
    mode = WellMode::rate;
  } else if (mode == WellMode::pressure && flow < 0.0 && !changed) {
    mode = WellMode::idle;
  }
  changed |= mode != before;
  switches += static_cast<int>(changed);
  return changed;
}

double Well::miss() const {
  if (!flowing() || flow == limit || (mode == WellMode::pressure && flow < limit)) return 0.0;
  return 1.0 - std::min(flow, limit) / std::max(flow, limit);
}

}  // namespace porograph
