#include "engine/reservoir_equations.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

/// The least compressibility in the linearisation, 1/Pa: a thousandth of water's or less. It gives
/// a sealed, incompressible compartment a pressure; the next step returns what it stores.
constexpr double least_compressibility = 1e-13;
/// A face that neither phase can cross keeps this share of its conductance, and no flux at the
/// present pressure, so that the graph stays in one piece.
constexpr double blocked_share = 1e-5;
constexpr double least_mobility = 1e-6;

struct Largest {
  double value = 0.0;
  Largest operator+(Largest other) const { return {std::max(value, other.value)}; }
};

POROGRAPH_KERNEL double evaluate_cells(const Case& model, const double* pressure, CellFluid* fluids,
                                       Index begin, Index end) {
  double largest = 0.0;
  for (Index cell = begin; cell < end; ++cell) {
    const PvtRegion& pvt = model.pvt_of(cell);
    const Liquid::Properties water = pvt.water.at(pressure[cell]);
    const Liquid::Properties oil = pvt.oil.at(pressure[cell]);
    const Phases shrinkage{water.shrinkage, oil.shrinkage};
    const CellFluid fluid{shrinkage, Phases{water.conductivity, oil.conductivity} / shrinkage,
                          model.grid.pore_volume[cell] * pvt.pore_expansion(pressure[cell])};
    const Phases before = fluids[cell].fluidity * fluids[cell].shrinkage;
    const Phases change = before / Phases{water.conductivity, oil.conductivity} - Phases{1.0, 1.0};
    const double swelling = fluids[cell].shrinkage.oil * fluids[cell].pore_volume /
                                (shrinkage.oil * fluid.pore_volume) -
                            1.0;
    largest = std::max({largest, std::abs(change.water), std::abs(change.oil), std::abs(swelling)});
    fluids[cell] = fluid;
  }
  return largest;
}

struct Linearisation {
  const Case& model;
  const double* pressure;
  const float* saturation;
  const Phases* in_place;
  const CellFluid* fluids;
  double duration;
  CellFlow* flows;
  float* buoyancy;
  PressureSystem& system;
};

POROGRAPH_KERNEL double assemble_cells(const Linearisation& at, Index begin, Index end) {
  const double inverse_duration = 1.0 / at.duration;
  double total = 0.0;
  for (Index cell = begin; cell < end; ++cell) {
    const double pressure = at.pressure[cell];
    const PvtRegion& pvt = at.model.pvt_of(cell);
    const CellFluid& fluid = at.fluids[cell];
    const SaturationValues values =
        at.model.saturation_functions.at(cell, at.saturation[cell]).value;
    at.flows[cell] = {values.permeability * fluid.fluidity, fluid.shrinkage,
                      pvt.surface_density * fluid.shrinkage,
                      static_cast<float>(values.capillary_pressure)};

    const Phases expansion = Phases{1.0, 1.0} / fluid.shrinkage;
    const Phases volume = at.in_place[cell] * expansion;
    const Phases slope{pvt.water.at(pressure).shrinkage_slope,
                       pvt.oil.at(pressure).shrinkage_slope};
    const double capacity = (volume * expansion * slope).total() +
                            at.model.grid.pore_volume[cell] * pvt.pore_expansion_slope(pressure);
    const double storage =
        std::max(capacity, least_compressibility * fluid.pore_volume) * inverse_duration;
    at.system.storage[cell] = storage;
    at.system.datum[cell] = pressure;
    at.system.source[cell] = (volume.total() - fluid.pore_volume) * inverse_duration;
    total += storage;
  }
  return total;
}

POROGRAPH_KERNEL double assemble_faces(const Linearisation& at, Index begin, Index end) {
  const Grid& grid = at.model.grid;
  const Edge* faces = at.system.graph->edges().data();
  const double half_gravity = 0.5 * at.model.gravity;
  double* source = at.system.source.data();
  double total = 0.0;
  for (Index face = begin; face < end; ++face) {
    const auto [from, to] = faces[face];
    const CellFlow* ends[] = {&at.flows[to], &at.flows[from]};
    const CellFlow& a = at.flows[from];
    const CellFlow& b = at.flows[to];
    const double transmissibility = grid.transmissibility[face];
    const double drop = at.pressure[from] - at.pressure[to];
    Phases drive =
        half_gravity * (grid.depth[to] - grid.depth[from]) * (Phases(a.density) + b.density);
    at.buoyancy[face] = static_cast<float>(transmissibility * (drive.water - drive.oil));
    drive.water += static_cast<double>(b.capillary_pressure) - a.capillary_pressure;

    const Phases potential = Phases{drop, drop} + drive;
    const Phases mobility{ends[potential.water > 0.0]->mobility.water,
                          ends[potential.oil > 0.0]->mobility.oil};
    const double least = blocked_share * (Phases(a.mobility) + b.mobility).total() + least_mobility;
    const double total_mobility = std::max(mobility.total(), least);
    const Phases flux = mobility * potential;
    at.system.conductance[face] = transmissibility * total_mobility;
    at.system.drive[face] = flux.total() / total_mobility - drop;
    total += transmissibility * total_mobility;

    // Fluid takes up more room where it arrives at a lower pressure.
    const Phases mean = Phases(a.shrinkage) + b.shrinkage;
    const double gain =
        transmissibility * (flux * (Phases(a.shrinkage) - b.shrinkage) / mean).total();
    source[flux.total() > 0.0 ? to : from] += 2.0 * gain;
  }
  return total;
}

}  // namespace

ReservoirEquations::ReservoirEquations(const Case& model)
    : model_(&model),
      fluids_(model.grid.cell_count()),
      flows_(model.grid.cell_count()),
      buoyancy_(model.grid.faces.size()) {}

double ReservoirEquations::evaluate(std::span<const double> pressure) {
  return parallel_sum(
             fluids_.size(),
             [&](std::size_t begin, std::size_t end) {
               return Largest{evaluate_cells(*model_, pressure.data(), fluids_.data(),
                                             static_cast<Index>(begin), static_cast<Index>(end))};
             })
      .value;
}

void ReservoirEquations::assemble(std::span<const double> pressure,
                                  std::span<const float> saturation,
                                  std::span<const Phases> in_place, double duration,
                                  PressureSystem& system) {
  const Linearisation at{*model_,         pressure.data(),  saturation.data(),
                         in_place.data(), fluids_.data(),   duration,
                         flows_.data(),   buoyancy_.data(), system};
  total_conductance_ = parallel_sum(fluids_.size(), [&](std::size_t begin, std::size_t end) {
    return assemble_cells(at, static_cast<Index>(begin), static_cast<Index>(end));
  });
  total_conductance_ += system.graph->scatter([&](Index begin, Index end) {
    return assemble_faces(at, begin, std::min(end, static_cast<Index>(buoyancy_.size())));
  });
}

}  // namespace porograph
