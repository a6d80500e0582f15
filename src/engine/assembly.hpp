#pragma once

#include <span>

#include "engine/aquifer_terms.hpp"
#include "numerics/graph/pressure_system.hpp"
#include "transport/saturation_transport.hpp"

namespace porograph {

/// The cells' and faces' part of the pressure equation: `volume_balance` and `total_flow` of
/// physics/fluxes.hpp, on vector lanes. Its matrix is in single precision.
class Assembly {
 public:
  /// Keeps a view of `model`.
  explicit Assembly(const Model& model);

  /// Evaluates fluids and pores at `pressure`.
  void evaluate(std::span<const double> pressure);
  /// At most about how much any of them changes, relative to itself, between the last two
  /// pressures.
  double largest_change(std::span<const double> from, std::span<const double> to) const;

  /// Linearises about `cells`, whose pressure `evaluate` has seen. `flux` is the last that
  /// balanced, for each face, or empty.
  void assemble(const CellFlows& cells, std::span<const float> flux,
                std::span<const Phases> in_place, std::span<const AquiferTerm> aquifers,
                double duration, PressureSystem& system);

  const FluidFields& fluids() const { return fluids_; }
  std::span<const float> buoyancy() const { return buoyancy_; }
  /// The sum of the faces' and the storage's conductances.
  double total_conductance() const { return total_conductance_; }

  /// A CellFlow, as two sets of four floats.
  struct alignas(32) PackedFlow {
    FloatPhases mobility;
    FloatPhases shrinkage;
    FloatPhases density;
    float capillary_pressure;
    float unused;
  };

 private:
  const Model* model_;
  SaturationCurves curves_;
  FluidFields fluids_;
  Field<PackedFlow> flows_;
  Field<float> buoyancy_;
  double sensitivity_ = 0.0;
  double earlier_sensitivity_ = 0.0;
  double total_conductance_ = 0.0;
};

}  // namespace porograph
