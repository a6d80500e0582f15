#include "engine/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

/// When little flows, balances are relative to this share of the pore volume.
constexpr double least_throughput = 1e-4;

struct Outcome {
  const Phases *before, *after;
  const float* expected_saturation;
  const double *saturation, *pore_volume, *pressure;
};

POROGRAPH_KERNEL CellSums sum_cells(Outcome of, Index begin, Index end) {
  double water = 0.0, oil = 0.0, pores = 0.0, surprise = 0.0, weights = 0.0, weighted = 0.0;
#pragma omp simd reduction(+ : water, oil, pores, surprise, weights, weighted)
  for (Index cell = begin; cell < end; ++cell) {
    water += of.after[cell].water - of.before[cell].water;
    oil += of.after[cell].oil - of.before[cell].oil;
    pores += of.pore_volume[cell];
    surprise += of.pore_volume[cell] * std::abs(of.saturation[cell] - of.expected_saturation[cell]);
    const double weight = pressure_weight(of.pore_volume[cell], of.saturation[cell]);
    weights += weight;
    weighted += weight * of.pressure[cell];
  }
  return {{water, oil}, pores, surprise, weights, weighted};
}

}  // namespace

CellSums collect_cells(SaturationTransport& transport, const FluidFields& fluids,
                       std::span<const double> pressure, std::span<const float> expected,
                       const State& in, State& out) {
  out.saturation.resize(fluids.size());
  out.in_place.resize(fluids.size());
  const Outcome outcome{in.in_place.data(),    out.in_place.data(),       expected.data(),
                        out.saturation.data(), fluids.pore_volume.data(), pressure.data()};
  const CellSums sums = parallel_sum(fluids.size(), [&](std::size_t begin, std::size_t end) {
    constexpr Index run = 512;  // Short enough to stay in the first cache.
    CellSums part;
    for (auto first = static_cast<Index>(begin); first < static_cast<Index>(end); first += run) {
      const Index last = std::min(first + run, static_cast<Index>(end));
      transport.collect(fluids, first, last, out.in_place, out.saturation);
      part = part + sum_cells(outcome, first, last);
    }
    return part;
  });
  transport.release_nodes();

  out.pressure.resize(fluids.size());
  out.saturation_change.resize(fluids.size());
  vector_each(fluids.size(), [&](Index cell) {
    out.saturation_change[cell] = static_cast<float>(out.saturation[cell] - in.saturation[cell]);
    out.pressure[cell] = pressure[cell];
  });
  out.mean_pressure = sums.weighted_pressure / sums.weight;
  return sums;
}

Phases mass_balance(const State& state, const CellSums& sums) {
  Phases gain = sums.gain;
  double throughput = 0.0;
  for (const WellState& well : state.wells) {
    const double uptime = well.efficiency * state.last_step;
    gain += uptime * (well.rate.produced - Phases{well.rate.injected, 0.0});
    throughput += uptime * (well.rate.produced.total() + well.rate.injected);
  }
  for (const AquiferState& aquifer : state.aquifers) {
    gain.water -= state.last_step * aquifer.rate;
    throughput += state.last_step * std::abs(aquifer.rate);
  }
  return 1.0 / std::max(throughput, least_throughput * sums.pore_volume) *
         Phases{std::abs(gain.water), std::abs(gain.oil)};
}

}  // namespace porograph
