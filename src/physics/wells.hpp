#pragma once

#include <array>
#include <span>

#include "model/controls.hpp"
#include "physics/properties.hpp"

// A well is one node. A perforation's flux, in reservoir m^3/s, is positive from its cell into the
// well: conductance * (cell pressure - bottom-hole pressure - head).
namespace porograph {

/// Peaceman's factor, in m^3, for a well along one axis through a cell of those sizes and
/// permeabilities. It is not above zero if the well is too wide for the cell.
double connection_factor(const std::array<double, 3>& size,
                         const std::array<double, 3>& permeability, int axis, double diameter,
                         double skin);

/// Injection, too, meets the total mobility of the cell.
template <class Number>
Number perforation_conductance(double factor, const CellFlowOf<Number>& cell) {
  constexpr double least_mobility = 1e-6;
  return factor * larger<Number>(cell.mobility.total(), least_mobility);
}

/// The surface volumes in each reservoir volume that a cell gives a well.
template <class Number>
PhasesOf<Number> cell_yield(const CellFlowOf<Number>& cell) {
  const Number total = cell.mobility.total();
  if (!(total > 0.0)) return {0.0, cell.shrinkage.oil};
  return Number(1.0 / total) * cell.mobility * cell.shrinkage;
}

template <class Number>
struct PerforationFlow {
  CellFlowOf<Number> cell;
  Number flux{};
};

/// The surface volumes in each reservoir volume that passes a well's head: the mixture of what its
/// cells give a producer, or water at the pressures of the cells that an injector feeds.
template <class Number>
PhasesOf<Number> well_yield(bool injector, std::span<const PerforationFlow<Number>> perforations) {
  PhasesOf<Number> surface{0.0, 0.0};
  Number volume = 0.0;
  for (const auto& [cell, flux] : perforations) {
    const Number along = larger<Number>((injector ? -1.0 : 1.0) * flux, 0.0);
    surface += along * (injector ? PhasesOf<Number>{cell.shrinkage.water, 0.0} : cell_yield(cell));
    volume += along;
  }
  return volume > 0.0 ? Number(1.0 / volume) * surface : surface;
}

/// What leaves a wellbore for its cells: the mixture of all that enters it, from other cells and,
/// in an injector, from the surface.
template <class Number>
PhasesOf<Number> wellbore_yield(bool injector,
                                std::span<const PerforationFlow<Number>> perforations) {
  Number inflow = 0.0;
  Number outflow = 0.0;
  for (const PerforationFlow<Number>& perforation : perforations) {
    inflow += larger<Number>(perforation.flux, 0.0);
    outflow += larger<Number>(-perforation.flux, 0.0);
  }
  PhasesOf<Number> from_cells = well_yield(false, perforations);
  if (!injector || outflow <= inflow) return from_cells;
  const Number share = inflow / outflow;
  return share * from_cells + Number(1.0 - share) * well_yield(true, perforations);
}

/// Writes each perforation's head: its wellbore pressure less the bottom-hole pressure. Each
/// stretch of wellbore holds the mixture that flows through it, and weighs accordingly.
void wellbore_heads(const Model& model, const WellSettings& settings, double bottom_hole_pressure,
                    std::span<const Completion> completions,
                    std::span<const PerforationFlow<double>> perforations, std::span<double> heads);

/// What a kind of limit measures of surface rates. Reservoir volumes are at the shrinkage of the
/// field's mean pressure.
template <class Number>
Number measured_rate(RateKind kind, const PhasesOf<Number>& surface, Phases mean_shrinkage) {
  if (kind == RateKind::oil) return surface.oil;
  if (kind == RateKind::water) return surface.water;
  if (kind == RateKind::liquid) return surface.total();
  return surface.water / mean_shrinkage.water + surface.oil / mean_shrinkage.oil;
}

/// A well's own limits, with that which observed rates set on reservoir volume.
RateLimits own_limits(const WellSettings& settings, Phases mean_shrinkage);

}  // namespace porograph
