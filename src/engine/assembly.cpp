#include "engine/assembly.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

/// The least compressibility in the linearisation, 1/Pa, and less in steps under a day. It gives a
/// sealed, incompressible compartment a pressure; the next step returns what it stores.
constexpr double least_compressibility = 1e-14;

using PackedFlow = Assembly::PackedFlow;
using DoubleLanes = double __attribute__((vector_size(lane_count * sizeof(double))));

struct Largest {
  double value = 0.0;
  Largest operator+(Largest other) const { return {std::max(value, other.value)}; }
};

/// The formulas that hold for a run of cells.
struct Formulas {
  Rock rock;
  Liquid::Piece water;
  Liquid::Piece oil;
};

/// Calls `task(formulas, first, last)` on runs of cells with one region and one piece of each
/// liquid, over which it can be a vector loop.
template <class Task>
void for_runs(const Model& model, const double* pressure, Index begin, Index end,
              const Task& task) {
  while (begin < end) {
    const PvtRegion& region = model.pvt_of(begin);
    const LiquidSpan water = span_at(region.water, pressure[begin]);
    const LiquidSpan oil = span_at(region.oil, pressure[begin]);
    const double low = std::max(water.low, oil.low);
    const double high = std::min(water.high, oil.high);
    Index last =
        model.pvt_region.empty() && low == -unlimited && high == unlimited ? end : begin + 1;
    while (last < end && pressure[last] >= low && pressure[last] < high &&
           &model.pvt_of(last) == &region)
      ++last;
    task(Formulas{region, water.piece, oil.piece}, begin, last);
    begin = last;
  }
}

/// Returns the most that fluids and pores move, relative to themselves, for each pascal.
POROGRAPH_KERNEL double evaluate_cells(const Model& model, const double* pressure,
                                       FluidFields& fluids, Index begin, Index end) {
  const double* reference_volume = model.grid.pore_volume.data();
  Phases* shrinkage = fluids.shrinkage.data();
  FloatPhases* fluidity = fluids.fluidity.data();
  double* pore_volume = fluids.pore_volume.data();
  double sensitivity = 0.0;
  for_runs(model, pressure, begin, end, [&](const Formulas formulas, Index first, Index last) {
    for (const auto& curve : {formulas.water.shrinkage, formulas.water.conductivity,
                              formulas.oil.shrinkage, formulas.oil.conductivity}) {
      sensitivity =
          std::max(sensitivity, std::abs(curve[1] / curve[0]) + formulas.rock.rock_compressibility);
    }
#pragma GCC ivdep
    for (Index cell = first; cell < last; ++cell) {
      const LiquidProperties water = liquid_at(formulas.water, pressure[cell]);
      const LiquidProperties oil = liquid_at(formulas.oil, pressure[cell]);
      shrinkage[cell].water = water.shrinkage;
      shrinkage[cell].oil = oil.shrinkage;
      fluidity[cell].water =
          static_cast<float>(water.conductivity) / static_cast<float>(water.shrinkage);
      fluidity[cell].oil = static_cast<float>(oil.conductivity) / static_cast<float>(oil.shrinkage);
      pore_volume[cell] = reference_volume[cell] * pore_expansion(formulas.rock, pressure[cell]);
    }
  });
  return sensitivity;
}

struct Linearisation {
  const Model& model;
  const SaturationCurves& curves;
  const double* pressure;
  const float* flux;
  const float* saturation;
  const Phases* in_place;
  const FluidFields& fluids;
  double duration;
  PackedFlow* flows;
  float* buoyancy;
  PressureSystem& system;
};

double single_storage(double storage) {
  return static_cast<float>(larger<double>(storage, FLT_MIN));
}

POROGRAPH_KERNEL double assemble_storage(const Linearisation& at, Index begin, Index end) {
  const double inverse_duration = 1.0 / at.duration;
  const double floor = least_compressibility * std::min(1.0, at.duration / units::day);
  const double* pressure = at.pressure;
  const Phases* in_place = at.in_place;
  const double* reference_volume = at.model.grid.pore_volume.data();
  double* storage = at.system.storage.data();
  double* source = at.system.source.data();
  for_runs(at.model, pressure, begin, end, [&](const Formulas formulas, Index first, Index last) {
#pragma GCC ivdep
    for (Index cell = first; cell < last; ++cell) {
      const LiquidProperties water = liquid_at(formulas.water, pressure[cell]);
      const LiquidProperties oil = liquid_at(formulas.oil, pressure[cell]);
      const auto [pores, capacity, excess] =
          volume_balance(formulas.rock, reference_volume[cell], water, oil,
                         Phases{in_place[cell].water, in_place[cell].oil}, pressure[cell]);
      storage[cell] = single_storage(larger(capacity, floor * pores) * inverse_duration);
      source[cell] = excess * inverse_duration;
    }
  });
  std::copy(pressure + begin, pressure + end, at.system.datum.begin() + begin);
  double total = 0.0;
#pragma omp simd reduction(+ : total)
  for (Index cell = begin; cell < end; ++cell) total += storage[cell];
  return total;
}

POROGRAPH_KERNEL void assemble_flows(const Linearisation& at, Index begin, Index end) {
  const Phases* shrinkage = at.fluids.shrinkage.data();
  const FloatPhases* fluidity = at.fluids.fluidity.data();
  const float* saturation = at.saturation;
  PackedFlow* flows = at.flows;
  for (Index cell = begin; cell < end; ++cell) {
    const Quad point = at.curves.at(cell, saturation[cell]);
    const Quad fluid = fluid_fields(shrinkage[cell], fluidity[cell]);

    const FloatPhases density = at.model.pvt_of(cell).surface_density * shrinkage[cell];
    store(&flows[cell].mobility, mobility_fields(fluid, point));
    store(&flows[cell].density, Quad{density.water, density.oil, point[3]});
  }
}

using FlowLanes = CellFlowOf<Lanes>;

template <class Cell>
FlowLanes gather_flows(const PackedFlow* flows, const Cell& cell) {
  const auto first = gather_fields([&](int lane) { return &flows[cell(lane)].mobility; });
  const auto second = gather_fields([&](int lane) { return &flows[cell(lane)].density; });
  return {{first[0], first[1]}, {first[2], first[3]}, {second[0], second[1]}, second[2]};
}

/// Eight faces from `first` on. All but the first `count` are left as they are.
template <bool whole>
Lanes assemble_batch(const Linearisation& at, Index first, int count) {
  const auto read = [&](auto values, const auto* from) {
    std::memcpy(&values, from + first, (whole ? lane_count : count) * sizeof *from);
    return values;
  };
  const auto write = [&](auto* to, auto values) {
    std::memcpy(to + first, &values, (whole ? lane_count : count) * sizeof *to);
  };
  const Edge* edges = at.system.graph->edges().data() + first;
  const auto face = [&](int lane) -> const Edge& {
    return edges[whole ? lane : std::min(lane, count - 1)];
  };
  const FlowLanes a = gather_flows(at.flows, [&](int lane) { return face(lane).from; });
  const FlowLanes b = gather_flows(at.flows, [&](int lane) { return face(lane).to; });
  const Lanes drop = gather_rounded(
      [&](int lane) { return at.pressure[face(lane).from] - at.pressure[face(lane).to]; });
  const Lanes transmissibility =
      __builtin_convertvector(read(DoubleLanes{}, at.model.grid.transmissibility.data()), Lanes);

  const double* depth = at.model.grid.depth.data();
  const Lanes fall = fall_between(
      all_lanes(static_cast<float>(at.model.gravity)),
      gather_rounded([&](int lane) { return depth[face(lane).to] - depth[face(lane).from]; }));
  const auto [conductance, drive, buoyancy, swelling] =
      total_flow(transmissibility, drop, fall, a, b);
  write(at.buoyancy, buoyancy);
  write(at.system.conductance.data(), __builtin_convertvector(conductance, DoubleLanes));
  write(at.system.drive.data(), __builtin_convertvector(drive, DoubleLanes));

  if (at.flux == nullptr) return conductance;
  const Lanes flux = read(Lanes{}, at.flux);
  const Lanes gain = flux * swelling;
  const Mask forwards = flux > 0.0F;
  double* source = at.system.source.data();
#pragma GCC unroll 8
  for (int lane = 0; lane < lane_count; ++lane) {
    const auto [from, to] = face(lane);
    source[from ^ ((from ^ to) & forwards[lane])] += gain[lane];
  }
  return conductance;
}

POROGRAPH_KERNEL double assemble_faces(const Linearisation& at, Index begin, Index end) {
  Lanes total{};
  for (; begin + lane_count <= end; begin += lane_count)
    total += assemble_batch<true>(at, begin, lane_count);
  if (begin < end) total += assemble_batch<false>(at, begin, end - begin);
  return sum(total);
}

}  // namespace

Assembly::Assembly(const Model& model)
    : model_(&model),
      curves_(model.saturation_functions, model.grid.cell_count()),
      buoyancy_(model.grid.faces.size()) {
  fluids_.shrinkage.resize(model.grid.cell_count());
  fluids_.fluidity.resize(model.grid.cell_count());
  fluids_.pore_volume.resize(model.grid.cell_count());
}

void Assembly::evaluate(std::span<const double> pressure) {
  const Largest found = parallel_sum(fluids_.size(), [&](std::size_t begin, std::size_t end) {
    return Largest{evaluate_cells(*model_, pressure.data(), fluids_, static_cast<Index>(begin),
                                  static_cast<Index>(end))};
  });
  earlier_sensitivity_ = std::exchange(sensitivity_, found.value);
}

double Assembly::largest_change(std::span<const double> from, std::span<const double> to) const {
  return std::max(sensitivity_, earlier_sensitivity_) *
         parallel_sum(fluids_.size(), [&](std::size_t begin, std::size_t end) {
           double largest = 0.0;
#pragma omp simd reduction(max : largest)
           for (std::size_t cell = begin; cell < end; ++cell) {
             const double change = std::abs(to[cell] - from[cell]);
             largest = change > largest ? change : largest;
           }
           return Largest{largest};
         }).value;
}

void Assembly::assemble(const CellFlows& cells, std::span<const float> flux,
                        std::span<const Phases> in_place, std::span<const AquiferTerm> aquifers,
                        double duration, PressureSystem& system) {
  flows_.resize(fluids_.size());
  const Linearisation at{*model_,
                         curves_,
                         cells.pressure.data(),
                         flux.empty() ? nullptr : flux.data(),
                         cells.saturation.data(),
                         in_place.data(),
                         fluids_,
                         duration,
                         flows_.data(),
                         buoyancy_.data(),
                         system};
  total_conductance_ = parallel_sum(fluids_.size(), [&](std::size_t begin, std::size_t end) {
    assemble_flows(at, static_cast<Index>(begin), static_cast<Index>(end));
    return assemble_storage(at, static_cast<Index>(begin), static_cast<Index>(end));
  });
  total_conductance_ += system.graph->scatter([&](Index begin, Index end) {
    return assemble_faces(at, begin, std::min(end, static_cast<Index>(buoyancy_.size())));
  });
  release(flows_);
  for (const auto& [inflow, shrinkage] : aquifers) {
    double& storage = system.storage[inflow.cell];
    storage = single_storage(storage + inflow.conductance / shrinkage);
    system.source[inflow.cell] += inflow.rate(system.datum[inflow.cell]) / shrinkage;
  }
}

}  // namespace porograph
