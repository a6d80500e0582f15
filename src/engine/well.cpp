#include "engine/well.hpp"

#include <algorithm>
#include <cmath>

namespace porograph {
namespace {

/// A well at the very edge of two modes would switch for ever, to no effect on its flow.
constexpr int most_switches = 6;
constexpr double least_mobility = 1e-6;

Phases fractions(const CellFlow& cell) {
  const Phases mobility = cell.mobility;
  return mobility.total() > 0.0 ? (1.0 / mobility.total()) * mobility : Phases{0.0, 1.0};
}

/// The flux of each perforation, or what it would be in proportion if none flows yet.
std::vector<double> pattern(const Well& well) {
  const bool flows =
      std::ranges::any_of(well.perforations, [&](const Well::Perforation& perforation) {
        return well.direction() * perforation.flux > 0.0;
      });
  std::vector<double> flux;
  flux.reserve(well.perforations.size());
  for (const Well::Perforation& perforation : well.perforations) {
    flux.push_back(flows ? perforation.flux : well.direction() * perforation.conductance);
  }
  return flux;
}

/// Surface volumes in each reservoir volume of what is in the wellbore.
Phases mixture(const Well& well, std::span<const CellFlow> cells, std::span<const double> flux) {
  Phases surface;
  double volume = 0.0;
  for (std::size_t at = 0; at < flux.size(); ++at) {
    const CellFlow& cell = cells[well.perforations[at].completion.cell];
    const double along = std::max(well.direction() * flux[at], 0.0);
    surface +=
        along * ((well.settings->injector ? Phases{1.0, 0.0} : fractions(cell)) * cell.shrinkage);
    volume += along;
  }
  return (1.0 / volume) * surface;
}

/// Each stretch of wellbore holds the mixture that flows through it, and weighs accordingly.
void weigh_wellbore(Well& well, const Case& model, std::span<const CellFlow> cells,
                    std::span<const double> flux, Phases mixed, double bottom_hole_pressure) {
  std::vector<Phases> through(flux.size() + 1);
  for (std::size_t at = flux.size(); at-- > 0;) {
    const CellFlow& cell = cells[well.perforations[at].completion.cell];
    through[at] =
        through[at + 1] + flux[at] * (flux[at] > 0.0 ? fractions(cell) * cell.shrinkage : mixed);
  }
  double head = 0.0;
  double depth = well.settings->reference_depth;
  for (std::size_t at = 0; at < flux.size(); ++at) {
    Well::Perforation& perforation = well.perforations[at];
    Phases surface{std::abs(through[at].water), std::abs(through[at].oil)};
    if (surface.total() == 0.0) surface = mixed;
    const PvtRegion& pvt = model.pvt_of(perforation.completion.cell);
    const double pressure = bottom_hole_pressure + head;
    const Phases shrinkage{pvt.water.at(pressure).shrinkage, pvt.oil.at(pressure).shrinkage};
    const double density = (surface * pvt.surface_density).total() / (surface / shrinkage).total();
    head += density * model.gravity * (perforation.completion.depth - depth);
    depth = perforation.completion.depth;
    perforation.head = head;
  }
}

}  // namespace

double Well::content(RateKind kind) const {
  switch (kind) {
    case RateKind::oil:
      return yield.oil;
    case RateKind::water:
      return yield.water;
    case RateKind::liquid:
      return yield.total();
    case RateKind::reservoir:
      break;
  }
  return (yield / mean_shrinkage).total();
}

void Well::evaluate(const Case& model, std::span<const CellFlow> cells,
                    std::span<const double> pressure) {
  if (status == WellStatus::shut) return;
  for (Perforation& perforation : perforations) {
    const Phases mobility = cells[perforation.completion.cell].mobility;
    perforation.conductance =
        efficiency * perforation.completion.factor * std::max(mobility.total(), least_mobility);
  }
  const std::vector<double> flux = pattern(*this);
  const Phases mixed = mixture(*this, cells, flux);
  weigh_wellbore(*this, model, cells, flux, mixed, pressure[node]);
  yield = {std::max(mixed.water + yield_error.water, 0.5 * mixed.water),
           std::max(mixed.oil + yield_error.oil, 0.5 * mixed.oil)};
  yield_error = yield - mixed;

  potential = 0.0;
  for (const Perforation& perforation : perforations) {
    const double drawdown =
        pressure[perforation.completion.cell] - settings->pressure_limit - perforation.head;
    const double along = direction() * perforation.conductance * drawdown;
    potential += settings->crossflow ? along : std::max(along, 0.0);
  }
}

void Well::apply_own_limits() {
  limit = unlimited;
  limited_by = WellControl::none;
  if (status == WellStatus::shut) return;
  RateLimits limits = settings->limits;
  if (settings->matches_observed_voidage) {
    limits.reservoir = (settings->observed_rate / mean_shrinkage).total();
  }
  for (const auto& [member, kind, control] : kinds_of_limit) {
    if (!(efficiency * limits.*member < limit * content(kind))) continue;
    limit = efficiency * limits.*member / content(kind);
    limited_by = control;
  }
}

void Well::choose_mode() {
  for (Perforation& perforation : perforations) perforation.blocked = false;
  if (status == WellStatus::shut) {
    mode = Mode::off;
  } else if (status == WellStatus::stopped) {
    mode = Mode::idle;
  } else {
    mode = potential > limit ? Mode::rate : Mode::pressure;
  }
  flow = flowing() ? std::clamp(potential, 0.0, limit) : 0.0;
}

void Well::assemble(PressureSystem& system) {
  if (mode == Mode::rate && limit == unlimited) mode = Mode::pressure;
  assembled_flow = mode == Mode::rate ? limit : 0.0;
  if (mode != Mode::pressure && !perforations.empty()) {
    // A free node needs a way in or out. With no flow, the perforation that would flow first
    // gives the well its pressure and carries nothing.
    if (std::ranges::all_of(perforations, &Perforation::blocked)) perforations[0].blocked = false;
  }
  for (const Perforation& perforation : perforations) {
    system.conductance[perforation.edge] = perforation.blocked ? 0.0 : perforation.conductance;
    system.drive[perforation.edge] = -perforation.head;
  }
  system.source[node] = -direction() * assembled_flow;
  if (mode == Mode::pressure) system.datum[node] = settings->pressure_limit;
  if (mode == Mode::pressure || mode == Mode::off) system.fixed.push_back(node);
}

void Well::observe(std::span<const double> flux) {
  flow = 0.0;
  for (Perforation& perforation : perforations)
    flow += direction() * (perforation.flux = flux[perforation.edge]);
  if (mode != Mode::pressure) flow = assembled_flow;
}

bool Well::switch_controls(std::span<const double> pressure) {
  if (mode == Mode::off) return false;
  const bool patient = switches < most_switches;
  const Mode before = mode;
  const bool past_pressure_limit = direction() * (pressure[node] - settings->pressure_limit) < 0.0;
  bool changed = false;
  if (!settings->crossflow) {
    const auto is_open = [](const Perforation& perforation) { return !perforation.blocked; };
    auto open = std::ranges::count_if(perforations, is_open);
    for (Perforation& perforation : perforations) {
      const double drawdown =
          pressure[perforation.completion.cell] - pressure[node] - perforation.head;
      const bool block = perforation.blocked ? direction() * drawdown <= 0.0 || !patient
                                             : direction() * perforation.flux < 0.0 &&
                                                   (mode == Mode::pressure || open > 1);
      if (block == perforation.blocked) continue;
      perforation.blocked = block;
      open += block ? -1 : 1;
      changed = true;
    }
  }
  const bool can_flow_again =
      mode == Mode::idle && status == WellStatus::open && !past_pressure_limit;
  if (patient && (can_flow_again || (mode == Mode::rate && past_pressure_limit))) {
    mode = Mode::pressure;
  } else if (mode == Mode::pressure && flow > limit * (1.0 + 1e-9)) {
    mode = Mode::rate;
  } else if (mode == Mode::pressure && flow < 0.0 && !changed) {
    mode = Mode::idle;
  }
  changed |= mode != before;
  switches += static_cast<int>(changed);
  return changed;
}

double Well::miss() const {
  if (!flowing() || flow == limit || (mode == Mode::pressure && flow < limit)) return 0.0;
  return 1.0 - std::min(flow, limit) / std::max(flow, limit);
}

}  // namespace porograph
