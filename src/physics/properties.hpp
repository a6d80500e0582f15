#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "model/model.hpp"
#include "physics/number.hpp"

// Fluids and rock at an oil pressure, in Pa, and a water saturation, within 0 to 1.
namespace porograph {

template <class Number>
struct LiquidProperties {
  Number shrinkage;        ///< b = 1 / B: surface volume for each reservoir volume.
  Number shrinkage_slope;  ///< db/dp.
  Number conductivity;     ///< b / viscosity.
};

template <class Number>
LiquidProperties<Number> liquid_at(const Liquid::Piece& piece, const Number& pressure) {
  const auto& [origin, b, conductivity] = piece;
  const Number x = pressure - origin;
  return {b[0] + x * (b[1] + x * b[2]), b[1] + 2.0 * x * b[2],
          conductivity[0] + x * (conductivity[1] + x * conductivity[2])};
}

/// A piece, and the pressures from `low` up to `high` that it holds for.
struct LiquidSpan {
  const Liquid::Piece& piece;
  double low;
  double high;
};

inline LiquidSpan span_at(const Liquid& liquid, double pressure) {
  const std::vector<Liquid::Piece>& pieces = liquid.pieces;
  std::size_t at = 0;
  while (at + 1 < pieces.size() && pressure >= pieces[at + 1].origin) ++at;
  return {pieces[at], at == 0 ? -HUGE_VAL : pieces[at].origin,
          at + 1 == pieces.size() ? HUGE_VAL : pieces[at + 1].origin};
}

template <class Number>
LiquidProperties<Number> liquid_at(const Liquid& liquid, const Number& pressure) {
  return liquid_at(span_at(liquid, value_of(pressure)).piece, pressure);
}

template <class Number>
PhasesOf<Number> shrinkage_at(const PvtRegion& pvt, const Number& pressure) {
  return {liquid_at(pvt.water, pressure).shrinkage, liquid_at(pvt.oil, pressure).shrinkage};
}

/// Pore volume over that at the reference pressure: an exponential, to second order.
template <class Number>
Number pore_expansion(const Rock& rock, const Number& pressure) {
  const Number x = rock.rock_compressibility * (pressure - rock.rock_reference_pressure);
  return 1.0 + x * (1.0 + 0.5 * x);
}

template <class Number>
Number pore_expansion_slope(const Rock& rock, const Number& pressure) {
  return rock.rock_compressibility *
         (1.0 + rock.rock_compressibility * (pressure - rock.rock_reference_pressure));
}

template <class Number>
Number pore_volume(const Model& model, Index cell, const Number& pressure) {
  return model.grid.pore_volume[cell] * pore_expansion(model.pvt_of(cell), pressure);
}

std::vector<double> pore_volumes(const Model& model, std::span<const double> pressure);

/// The surface volumes that fill a cell's pores.
template <class Number>
PhasesOf<Number> in_place(const Model& model, Index cell, const Number& pressure,
                          const Number& saturation) {
  return pore_volume(model, cell, pressure) * PhasesOf<Number>{saturation, 1.0 - saturation} *
         shrinkage_at(model.pvt_of(cell), pressure);
}

/// Linear between the table's rows, and constant beyond its ends.
template <class Number>
SaturationPointOf<Number> curves_at(const SaturationTable& table, const Number& saturation) {
  const double at = value_of(saturation);
  const SaturationTable::Segment* segment =
      &table.segments()[table.first_segment(static_cast<int>(at * SaturationTable::bins))];
  while (at >= segment[1].start) ++segment;
  const Number x = saturation - segment->start;
  const auto& [value, slope] = segment->point;
  return {{{value.permeability.water + x * slope.permeability.water,
            value.permeability.oil + x * slope.permeability.oil},
           value.capillary_pressure + x * slope.capillary_pressure},
          slope};
}

/// With end-point scaling, as CurveScaling describes it.
template <class Number>
SaturationPointOf<Number> curves_at(const SaturationTable& table, const EndPointScaling& scaling,
                                    const Number& saturation) {
  SaturationPointOf<Number> result;
  const auto scale = [&](const CurveScaling& curve, auto select) {
    const int part = saturation < curve.cell[1] ? 0 : 1;
    const bool below = saturation < curve.cell[0];
    const bool above = !below && saturation >= curve.cell[2];
    const double stretch = below || above ? 0.0
                                          : (curve.table[part + 1] - curve.table[part]) /
                                                (curve.cell[part + 1] - curve.cell[part]);
    const Number mapped = curve.table[below   ? 0
                                      : above ? 2
                                              : part] +
                          stretch * (saturation - curve.cell[part]);
    SaturationPointOf<Number> point = curves_at(table, mapped);
    const Number value = *select(point.value);
    const double knee = curve.knee;
    const double extra = value > knee ? curve.extra_factor : 0.0;
    *select(result.value) = curve.factor * value + extra * (value - knee);
    *select(result.slope) = (curve.factor + extra) * stretch * *select(point.slope);
  };
  scale(scaling.water, [](auto& values) { return &values.permeability.water; });
  scale(scaling.oil, [](auto& values) { return &values.permeability.oil; });
  scale(scaling.capillary, [](auto& values) { return &values.capillary_pressure; });
  return result;
}

template <class Number>
SaturationPointOf<Number> curves_at(const SaturationFunctions& functions, Index cell,
                                    const Number& saturation) {
  return functions.scaling.empty()
             ? curves_at(functions.table(cell), saturation)
             : curves_at(functions.table(cell), functions.scaling[cell], saturation);
}

/// What the faces and perforations of a cell see of it.
template <class Number>
struct CellFlowOf {
  PhasesOf<Number> mobility;  ///< Relative permeability over viscosity, 1/(Pa s).
  PhasesOf<Number> shrinkage;
  PhasesOf<Number> density;     ///< kg/m^3.
  Number capillary_pressure{};  ///< Oil less water pressure.
};
using CellFlow = CellFlowOf<double>;

template <class Number>
CellFlowOf<Number> cell_flow(const Model& model, Index cell, const Number& pressure,
                             const Number& saturation) {
  using Both = PhasesOf<Number>;
  const PvtRegion& pvt = model.pvt_of(cell);
  const LiquidProperties<Number> water = liquid_at(pvt.water, pressure);
  const LiquidProperties<Number> oil = liquid_at(pvt.oil, pressure);
  const Both shrinkage{water.shrinkage, oil.shrinkage};
  const auto curves = curves_at(model.saturation_functions, cell, saturation).value;
  return {curves.permeability * Both{water.conductivity, oil.conductivity} / shrinkage, shrinkage,
          Both{pvt.surface_density.water, pvt.surface_density.oil} * shrinkage,
          curves.capillary_pressure};
}

/// The cells at one pressure and one saturation each.
struct CellFlows {
  const Model& model;
  std::span<const double> pressure;
  std::span<const float> saturation;

  CellFlow operator[](Index cell) const {
    return cell_flow<double>(model, cell, pressure[cell], saturation[cell]);
  }
};

/// A cell's part in the field's mean pressure: its oil volume, or its pore volume where no cell has
/// any oil.
inline double pressure_weight(double pore_volume, double saturation) {
  return pore_volume * (1.0 - saturation + 1e-12);
}

double mean_pressure(const Model& model, std::span<const double> pressure,
                     std::span<const double> saturation);

}  // namespace porograph
