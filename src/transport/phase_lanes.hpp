#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "core/lanes.hpp"
#include "physics/fluxes.hpp"

namespace porograph {

/// Phases in single precision, for values that only decide shares.
struct FloatPhases {
  float water = 0.0F;
  float oil = 0.0F;

  FloatPhases() = default;
  FloatPhases(Phases values)
      : water(static_cast<float>(values.water)), oil(static_cast<float>(values.oil)) {}
  operator Phases() const { return {water, oil}; }
};

/// Both, as four floats in a row.
inline Quad fluid_fields(Phases shrinkage, FloatPhases fluidity) {
  return Quad{static_cast<float>(shrinkage.water), static_cast<float>(shrinkage.oil),
              fluidity.water, fluidity.oil};
}

/// From those and what `SaturationCurves::at` gives for a cell: its mobilities, then its
/// shrinkages.
inline Quad mobility_fields(Quad fluid, Quad point) {
  const Quad mobility = __builtin_shufflevector(point, point, 1, 1, 1, 2) * fluid;
  return __builtin_shufflevector(mobility, fluid, 2, 3, 4, 5);
}

/// Phases for eight cells or faces at once.
using PhaseLanes = PhasesOf<Lanes>;

inline PhaseLanes positive_part(const PhaseLanes& a) {
  return {positive_part(a.water), positive_part(a.oil)};
}

struct SaturationLanes {
  PhaseLanes permeability;
  Lanes capillary_pressure;
  PhaseLanes permeability_slope;
  Lanes capillary_slope;
};

/// `curves_at` in single precision, for eight nodes at once. Nodes past the cells are junctions,
/// whose curves are straight.
class SaturationCurves {
 public:
  /// Keeps a view of `functions`.
  SaturationCurves(const SaturationFunctions& functions, Index cell_count);

  /// For saturations within 0 to 1.
  SaturationLanes at(Mask nodes, Lanes saturation) const {
    const Mask bins = __builtin_convertvector(saturation * SaturationTable::bins, Mask);
    std::array<const Segment*, lane_count> found;
    std::array<Segment, lane_count> spare;
    if (plain_ && !any(nodes >= cell_count_)) {
#pragma GCC unroll 8
      for (int lane = 0; lane < lane_count; ++lane)
        found[lane] = find_plain(bins[lane], saturation[lane]);
    } else {
      for (int lane = 0; lane < lane_count; ++lane)
        found[lane] = find(nodes[lane], saturation[lane], spare[lane]);
    }
    const auto [start, water, oil, capillary] =
        gather_fields([&](int lane) { return &found[lane]->value; });
    const auto [end, water_slope, oil_slope, capillary_slope] =
        gather_fields([&](int lane) { return &found[lane]->slope; });
    const Lanes x = saturation - start;
    return {positive_part(PhaseLanes{water + x * water_slope, oil + x * oil_slope}),
            capillary + x * capillary_slope,
            {water_slope, oil_slope},
            capillary_slope};
  }

  /// For one cell: the saturation, both permeabilities and the capillary pressure.
  Quad at(Index cell, float saturation) const {
    Segment spare;
    const Segment& found =
        plain_ ? *find_plain(static_cast<int>(saturation * SaturationTable::bins), saturation)
               : *find(cell, saturation, spare);
    const Quad values = found.value + (saturation - found.value[0]) * found.slope;
    const Quad least{0.0F, 0.0F, 0.0F, -HUGE_VALF};
    return __builtin_shufflevector(Quad{saturation}, values > least ? values : least, 0, 5, 6, 7);
  }

 private:
  struct Segment {
    Quad value;  ///< Its start, and the three curves there.
    Quad slope;  ///< Its end, and their slopes.
  };

  static Segment segment(double start, double end, const SaturationPoint& point);
  static const Segment* find(const Segment* segment, float saturation) {
    while (saturation >= segment->slope[0]) ++segment;
    return segment;
  }
  const Segment* find_plain(int bin, float saturation) const {
    return find(segments_.front().data() + functions_->tables.front().first_segment(bin),
                saturation);
  }
  const Segment* find(Index node, float saturation, Segment& spare) const {
    if (node >= cell_count_) return &straight_;
    if (!functions_->scaling.empty())
      return &(spare = segment(saturation, 2.0, curves_at<double>(*functions_, node, saturation)));
    const std::size_t region = functions_->region.empty() ? 0 : functions_->region[node];
    const auto bin = static_cast<int>(saturation * SaturationTable::bins);
    return find(segments_[region].data() + functions_->tables[region].first_segment(bin),
                saturation);
  }

  const SaturationFunctions* functions_;
  Index cell_count_;
  bool plain_;  ///< One table, and no end-point scaling.
  std::vector<std::vector<Segment>> segments_;
  Segment straight_{{0.0F, 0.0F, 1.0F, 0.0F}, {2.0F, 1.0F, -1.0F, 0.0F}};
};

}  // namespace porograph
