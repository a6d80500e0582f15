#pragma once

#include <span>
#include <vector>

#include "model/fluids.hpp"
#include "model/saturation_functions.hpp"

// What fluid tables mean, in SI, whether a deck or a result file holds them.
namespace porograph {

/// PVTW and PVCDO: exponentials in pressure, to second order.
Liquid compressible_liquid(double reference_pressure, double volume_factor, double compressibility,
                           double viscosity, double viscosibility);
Liquid incompressible_liquid(double viscosity);
/// PVDO: b and b / viscosity are linear between rows and beyond the ends.
Liquid tabulated_liquid(std::span<const double> pressure, std::span<const double> volume_factor,
                        std::span<const double> viscosity);

/// Power-law curves with end points of 1 and no capillary pressure.
SaturationTable corey_table(double connate_water, double residual_oil, double exponent);

/// SWFN with SOF2: the rows of `water` with the oil's curve, which stands against the oil's own
/// saturation, at the saturations of both.
std::vector<SaturationTable::Row> with_oil_curve(std::vector<SaturationTable::Row> water,
                                                 std::span<const double> oil_saturation,
                                                 std::span<const double> oil_permeability);

/// The end points of a table, or of a cell. Saturations are of water, but for `residual_oil`.
struct EndPoints {
  double least, critical, residual_oil, most;
  double water_peak, oil_peak, capillary_peak;
};

EndPoints end_points(const SaturationTable& table);
/// What takes a table's end points to a cell's.
EndPointScaling scaling_of(const EndPoints& cell, const EndPoints& table, bool three_points);

}  // namespace porograph
