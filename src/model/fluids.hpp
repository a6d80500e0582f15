#pragma once

#include <array>
#include <vector>

#include "model/phases.hpp"

namespace porograph {

/// How a liquid depends on pressure, in Pa. Its shrinkage b = 1 / B is the surface volume for each
/// reservoir volume, and its conductivity is b / viscosity.
struct Liquid {
  /// A parabola for each, in powers of p - `origin`.
  struct Piece {
    double origin = 0.0;
    std::array<double, 3> shrinkage{1.0, 0.0, 0.0};
    std::array<double, 3> conductivity{1e3, 0.0, 0.0};
  };

  /// Each holds from its origin to that of the next, and the first below its origin too.
  std::vector<Piece> pieces = std::vector<Piece>(1);
};

/// How the pores depend on pressure.
struct Rock {
  double rock_reference_pressure = 0.0;
  double rock_compressibility = 0.0;  ///< 1/Pa.
};

/// The fluids and the rock compressibility of one region.
struct PvtRegion : Rock {
  Liquid water;
  Liquid oil;
  Phases surface_density{1000.0, 800.0};  ///< kg/m^3.
};

}  // namespace porograph
