#pragma once

#include "physics/properties.hpp"

// Flow through a face, in reservoir m^3/s, positive from cell a to cell b. Throughout, `drop` is
// a's oil pressure less b's, and `fall` is gravity times b's depth less a's.
namespace porograph {

/// Keeps a sum of mobilities, in 1/(Pa s), or of volumes, in m^3, from being zero.
inline constexpr float negligible = 1e-18F;

/// Gravity times the depth gained. Depths that differ by less than a nanometre differ by rounding.
template <class Number>
Number fall_between(const Number& gravity, const Number& depth_gained) {
  const Number size = larger<Number>(depth_gained, -depth_gained);
  const Number fall = gravity * depth_gained;
  return size < 1e-9F ? zero<Number>() : fall;
}

/// What one cell shows a face of one phase.
template <class Number>
struct PhaseSide {
  Number mobility;
  Number density;
  Number pressure;  ///< Less that of the oil.
};

/// Darcy's law for one phase: flux = transmissibility * mobility * (drop + drive).
template <class Number>
struct PhaseFlow {
  Number mobility;  ///< Of the cell that the phase leaves.
  Number head;      ///< Gravity's part of the drive, at the mean density.
  Number drive;     ///< Gravity's and capillarity's.
};

template <class Number>
PhaseFlow<Number> phase_flow(const Number& drop, const Number& fall, const PhaseSide<Number>& a,
                             const PhaseSide<Number>& b) {
  const Number head = 0.5F * fall * (a.density + b.density);
  const Number drive = head + (a.pressure - b.pressure);
  const Number potential = drop + drive;
  return {potential > 0.0F ? a.mobility : b.mobility, head, drive};
}

template <class Number>
PhasesOf<PhaseFlow<Number>> phase_flows(const Number& drop, const Number& fall,
                                        const CellFlowOf<Number>& a, const CellFlowOf<Number>& b) {
  return {phase_flow<Number>(drop, fall, {a.mobility.water, a.density.water, -a.capillary_pressure},
                             {b.mobility.water, b.density.water, -b.capillary_pressure}),
          phase_flow<Number>(drop, fall, {a.mobility.oil, a.density.oil, zero<Number>()},
                             {b.mobility.oil, b.density.oil, zero<Number>()})};
}

/// Each phase's surface rate through a face, at the shrinkage of the cell that it leaves.
template <class Number>
PhasesOf<Number> surface_flux(double transmissibility, const Number& drop, const Number& fall,
                              const CellFlowOf<Number>& a, const CellFlowOf<Number>& b) {
  const auto [water, oil] = phase_flows(drop, fall, a, b);
  const PhasesOf<Number> flux{transmissibility * water.mobility * (drop + water.drive),
                              transmissibility * oil.mobility * (drop + oil.drive)};
  return flux * PhasesOf<Number>{(flux.water > 0.0 ? a : b).shrinkage.water,
                                 (flux.oil > 0.0 ? a : b).shrinkage.oil};
}

/// Both phases together, as the pressure equation has them: flux = conductance * (drop + drive).
template <class Number>
struct TotalFlow {
  Number conductance;
  Number drive;
  Number buoyancy;  ///< Transmissibility times what gravity adds to water's drive over oil's.
  /// The volume that each unit of flux gains in the cell that it enters, whose pressure is another.
  Number swelling;
};

template <class Number>
TotalFlow<Number> total_flow(const Number& transmissibility, const Number& drop, const Number& fall,
                             const CellFlowOf<Number>& a, const CellFlowOf<Number>& b) {
  // A face that neither phase can cross keeps this share of its conductance, and no flux at the
  // present pressure, so that the graph stays in one piece.
  constexpr float blocked_share = 1e-5F;
  constexpr float least_mobility = 1e-6F;
  const auto [water, oil] = phase_flows(drop, fall, a, b);
  const PhasesOf<Number> mobility{water.mobility, oil.mobility};
  const Number total = larger<Number>(
      mobility.total(), blocked_share * (a.mobility + b.mobility).total() + least_mobility);
  const Number inverse = 1.0F / total;
  const PhasesOf<Number> share = inverse * mobility;
  return {transmissibility * total,
          share.water * water.drive + share.oil * oil.drive -
              (total - mobility.total()) * inverse * drop,
          transmissibility * (water.head - oil.head),
          2.0F * (share * (a.shrinkage - b.shrinkage) / (a.shrinkage + b.shrinkage)).total()};
}

/// The paper's eq. 1 takes the mean of the two cells' total mobilities instead, and has no drive.
inline double central_conductance(double transmissibility, double mobility_a, double mobility_b) {
  return transmissibility * 0.5 * (mobility_a + mobility_b);
}

/// Which of two values each phase takes.
template <class Number>
struct PhaseChoice {
  using Condition = decltype(Number{} > Number{});
  Condition water;
  Condition oil;

  PhasesOf<Number> choose(const PhasesOf<Number>& yes, const PhasesOf<Number>& no = {}) const {
    return {water ? yes.water : no.water, oil ? yes.oil : no.oil};
  }
};

/// How a total flux F divides between the phases, as transport has it.
template <class Number>
struct SplitFlux {
  PhasesOf<Number> value;
  PhasesOf<Number>
      water_by_mobility;  ///< The derivative by the mobility of each phase's upwind cell.
  Number water_by_pull;
  PhaseChoice<Number> from_a;
};

/// Fw = lw (F + lo G) / (lw + lo), where the pull G is the transmissibility times what gravity and
/// capillarity add to water's drive over oil's. Each phase takes its mobility l from the cell that
/// it leaves (Brenier and Jaffre, 1991), which makes the flux monotone.
template <class Number>
SplitFlux<Number> split_flux(const Number& total, const Number& pull, const PhasesOf<Number>& a,
                             const PhasesOf<Number>& b) {
  const auto pulled_to_b = pull >= 0.0F;
  const PhaseChoice<Number> from_a{total + (pulled_to_b ? b.oil : a.oil) * pull > 0.0F,
                                   total - (pulled_to_b ? a.water : b.water) * pull > 0.0F};
  const PhasesOf<Number> mobility = from_a.choose(a, b);
  const Number inverse = 1.0F / (mobility.total() + negligible);
  const PhasesOf<Number> fraction = inverse * mobility;
  const PhasesOf<Number> drive{total + mobility.oil * pull, total - mobility.water * pull};
  return {fraction * drive,
          {fraction.oil * inverse * drive.water, -fraction.water * inverse * drive.oil},
          fraction.water * mobility.oil,
          from_a};
}

/// A cell's part of the pressure equation, which is a balance of reservoir volume: what it held,
/// less what flows out, must fill its pores. About `pressure`, over a step of length dt,
///
///     net outflow * dt  +  capacity * (p - pressure)  =  excess
template <class Number>
struct VolumeBalance {
  Number pores;
  Number capacity;  ///< m^3/Pa.
  Number excess;    ///< The room that its fluids take, less that of its pores.
};

template <class Number>
VolumeBalance<Number> volume_balance(const Rock& rock, double reference_volume,
                                     const LiquidProperties<Number>& water,
                                     const LiquidProperties<Number>& oil,
                                     const PhasesOf<Number>& held, const Number& pressure) {
  using Both = PhasesOf<Number>;
  const Number inverse = 1.0 / (water.shrinkage * oil.shrinkage);
  const Both expansion = inverse * Both{oil.shrinkage, water.shrinkage};
  const Both volume = held * expansion;
  const Number pores = reference_volume * pore_expansion(rock, pressure);
  return {pores,
          (volume * expansion * Both{water.shrinkage_slope, oil.shrinkage_slope}).total() +
              reference_volume * pore_expansion_slope(rock, pressure),
          volume.total() - pores};
}

}  // namespace porograph
