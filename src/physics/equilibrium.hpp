#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "model/model.hpp"

namespace porograph {

/// One region at rest under gravity and capillarity.
struct Equilibrium {
  double datum_depth = 0.0;
  double datum_pressure = 0.0;  ///< Of the oil, or of the water if the datum is below the contact.
  double contact_depth = 0.0;
  double contact_capillary_pressure = 0.0;
  int slices = 0;  ///< Horizontal slices of a cell to average over; 0 uses its centre.
};

/// Each span has a value for each cell, and all but `extent` may be empty.
struct EquilibriumCells {
  std::span<const std::array<double, 2>> extent;  ///< Mean depths of the top and the bottom.
  std::span<const std::uint16_t> region;
  /// SWATINIT: capillary pressure is scaled to hold this saturation. Needs end-point scaling.
  std::span<const double> imposed_saturation;
};

/// Sets the initial pressure and saturation: dp/dz = density(p) g in each phase, and the saturation
/// is that whose capillary pressure is the difference.
void equilibrate(Model& model, std::span<const Equilibrium> regions, const EquilibriumCells& cells);

}  // namespace porograph
