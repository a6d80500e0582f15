#include "engine/cell_history.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

/// Mobilities are taken this far into a step: the end would be implicit, were the guess exact.
constexpr float mobility_time = 0.75F;

struct Outcome {
  const Phases *before, *after;
  const float* expected_saturation;
  const double *saturation, *pore_volume, *pressure;
};

POROGRAPH_KERNEL CellSums sum_cells(Outcome of, Index begin, Index end) {
  double water = 0.0, oil = 0.0, pores = 0.0, surprise = 0.0, oil_volume = 0.0, weighted = 0.0;
#pragma omp simd reduction(+ : water, oil, pores, surprise, oil_volume, weighted)
  for (Index cell = begin; cell < end; ++cell) {
    water += of.after[cell].water - of.before[cell].water;
    oil += of.after[cell].oil - of.before[cell].oil;
    pores += of.pore_volume[cell];
    surprise += of.pore_volume[cell] * std::abs(of.saturation[cell] - of.expected_saturation[cell]);
    const double weight = of.pore_volume[cell] * (1.0 - of.saturation[cell] + 1e-12);
    oil_volume += weight;
    weighted += weight * of.pressure[cell];
  }
  return {{water, oil}, pores, surprise, oil_volume, weighted};
}

}  // namespace

CellHistory::CellHistory(const Case& model, const FluidFields& fluids, State& state)
    : state_(&state), last_change_(fluids.size()), midway_(fluids.size()), at_end_(fluids.size()) {
  state.pressure = model.initial_pressure;
  state.saturation = model.initial_saturation;
  state.in_place.resize(fluids.size());
  state.pore_volume.resize(fluids.size());
  for (Index cell = 0; cell < fluids.size(); ++cell) {
    const double water = state.saturation[cell];
    const double volume = state.pore_volume[cell] = fluids.pore_volume[cell];
    state.in_place[cell] = volume * Phases{water, 1.0 - water} * fluids.shrinkage[cell];
  }
  const Outcome initial{state.in_place.data(),   state.in_place.data(),    at_end_.data(),
                        state.saturation.data(), state.pore_volume.data(), state.pressure.data()};
  mean_pressure_ = sum_cells(initial, 0, fluids.size()).mean_pressure();
}

void CellHistory::look_ahead(double duration) {
  const auto reach = static_cast<float>(duration / last_duration_);
  parallel_ranges(at_end_.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end; ++cell) {
      const auto now = static_cast<float>(state_->saturation[cell]);
      at_end_[cell] = std::min(std::max(now + reach * last_change_[cell], 0.0F), 1.0F);
      midway_[cell] = std::min(now + mobility_time * (at_end_[cell] - now), 1.0F);
    }
  });
}

CellSums CellHistory::propose(const SaturationTransport& transport, const FluidFields& fluids,
                              std::span<const double> pressure) {
  other_saturation_.resize(fluids.size());
  other_in_place_.resize(fluids.size());
  return parallel_sum(fluids.size(), [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t run = 512;  // Short enough to stay in the first cache.
    CellSums sums;
    for (; begin < end; begin += run) {
      const auto first = static_cast<Index>(begin),
                 last = static_cast<Index>(std::min(begin + run, end));
      transport.collect(fluids, first, last, other_in_place_, other_saturation_);
      sums =
          sums + sum_cells({state_->in_place.data(), other_in_place_.data(), at_end_.data(),
                            other_saturation_.data(), fluids.pore_volume.data(), pressure.data()},
                           first, last);
    }
    return sums;
  });
}

void CellHistory::keep(const CellSums& sums, const FluidFields& fluids,
                       std::span<const double> pressure, double duration) {
  state_->saturation.swap(other_saturation_);
  state_->in_place.swap(other_in_place_);
  parallel_ranges(fluids.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end; ++cell) {
      last_change_[cell] = static_cast<float>(state_->saturation[cell] - other_saturation_[cell]);
      state_->pressure[cell] = pressure[cell];
      state_->pore_volume[cell] = fluids.pore_volume[cell];
    }
  });
  mean_pressure_ = sums.mean_pressure();
  last_duration_ = duration;
}

}  // namespace porograph
