#pragma once

#include <span>
#include <vector>

#include "case/case.hpp"
#include "core/memory.hpp"
#include "graph/pressure_system.hpp"
#include "transport/saturation_transport.hpp"

namespace porograph {

/// What the faces and perforations of a cell see of it.
struct alignas(32) CellFlow {
  FloatPhases mobility;
  FloatPhases shrinkage;
  FloatPhases density;
  float capillary_pressure = 0.0F;
  float unused = 0.0F;
};

/// The cells' and faces' part of the pressure equation, which is a balance of reservoir volume:
/// the fluid in a cell, less what flows out, must fill its pores at the new pressure.
class ReservoirEquations {
 public:
  explicit ReservoirEquations(const Case& model);

  /// Evaluates fluids and pores at `pressure`.
  void evaluate(std::span<const double> pressure);
  /// At most about how much any of them changes, relative to itself, between the last two
  /// pressures.
  double largest_change(std::span<const double> from, std::span<const double> to) const;

  /// Linearises about `pressure`, which `evaluate` has seen. Mobilities are taken at `saturation`,
  /// each phase's from the cell that it flows out of at that pressure. `flux` is the last
  /// that balanced, or empty. Returns what the faces saw of each cell.
  Scratch<CellFlow> assemble(std::span<const double> pressure, std::span<const double> flux,
                             std::span<const float> saturation, std::span<const Phases> in_place,
                             double duration, PressureSystem& system);

  const FluidFields& fluids() const { return fluids_; }

  std::span<const float> buoyancy() const { return buoyancy_; }
  /// The sum of the faces' and the storage's conductances.
  double total_conductance() const { return total_conductance_; }

 private:
  const Case* model_;
  SaturationCurves curves_;
  FluidFields fluids_;

  std::vector<float> buoyancy_;

  double sensitivity_ = 0.0;
  double earlier_sensitivity_ = 0.0;
  double total_conductance_ = 0.0;
};

}  // namespace porograph
