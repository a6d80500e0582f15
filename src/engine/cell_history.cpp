#include "engine/cell_history.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace porograph {
namespace {

/// Mobilities are taken this far into a step: the end would be implicit, were the guess exact.
constexpr float mobility_time = 0.75F;

void add_cell(CellSums& sums, double pressure, double pore_volume, double saturation) {
  const double oil = pore_volume * (1.0 - saturation + 1e-12);
  sums.pore_volume += pore_volume;
  sums.oil_volume += oil;
  sums.weighted_pressure += oil * pressure;
}

}  // namespace

CellHistory::CellHistory(const Case& model, const FluidFields& fluids, State& state)
    : state_(&state), last_change_(fluids.size()), midway_(fluids.size()), at_end_(fluids.size()) {
  state.pressure = model.initial_pressure;
  state.saturation = model.initial_saturation;
  state.in_place.resize(fluids.size());
  state.pore_volume.resize(fluids.size());
  CellSums sums;
  for (Index cell = 0; cell < fluids.size(); ++cell) {
    const double water = state.saturation[cell];
    const double volume = state.pore_volume[cell] = fluids.pore_volume[cell];
    state.in_place[cell] = volume * Phases{water, 1.0 - water} * fluids.shrinkage[cell];
    add_cell(sums, state.pressure[cell], volume, water);
  }
  mean_pressure_ = sums.mean_pressure();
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
    CellSums sums;
    for (auto cell = static_cast<Index>(begin); cell < static_cast<Index>(end); ++cell) {
      transport.prefetch(std::min(cell + 16, fluids.size() - 1));
      const double saturation = other_saturation_[cell] =
          transport.saturation(cell, fluids.shrinkage[cell]);
      sums.gain += (other_in_place_[cell] = transport.held(cell)) - state_->in_place[cell];
      sums.surprise += fluids.pore_volume[cell] * std::abs(saturation - at_end_[cell]);
      add_cell(sums, pressure[cell], fluids.pore_volume[cell], saturation);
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
