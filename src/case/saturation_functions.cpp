#include "case/saturation_functions.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"

namespace porograph {
namespace {

struct Mapped {
  double saturation;
  double slope;
};

Mapped to_table(const CurveScaling& scaling, double saturation) {
  if (saturation < scaling.cell[0]) return {scaling.table[0], 0.0};
  if (saturation >= scaling.cell[2]) return {scaling.table[2], 0.0};
  const int part = saturation < scaling.cell[1] ? 0 : 1;
  const double slope = (scaling.table[part + 1] - scaling.table[part]) /
                       (scaling.cell[part + 1] - scaling.cell[part]);
  return {scaling.table[part] + slope * (saturation - scaling.cell[part]), slope};
}

}  // namespace

SaturationTable::SaturationTable(std::vector<Row> rows) : rows_(std::move(rows)) {
  constexpr std::size_t most_rows = 60000;
  if (rows_.empty() || rows_.size() > most_rows) {
    throw InputError(
        fmt::format("a saturation table has {} rows; expected 1 to {}", rows_.size(), most_rows));
  }
  segments_.push_back({-1.0, {rows_.front().value, {}}});
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const Row& low = rows_[row];
    SaturationValues slope;
    if (row + 1 < rows_.size()) {
      const Row& high = rows_[row + 1];
      const double inverse = 1.0 / (high.saturation - low.saturation);
      slope = {inverse * (high.value.permeability - low.value.permeability),
               inverse * (high.value.capillary_pressure - low.value.capillary_pressure)};
    }
    segments_.push_back({low.saturation, {low.value, slope}});
  }
  segments_.push_back({HUGE_VAL, {}});

  std::uint16_t segment = 0;
  for (int bin = 0; bin <= bins; ++bin) {
    while (segments_[segment + 1].start <= static_cast<double>(bin) / bins) ++segment;
    first_segment_.push_back(segment);
  }
}

SaturationTable SaturationTable::corey(double connate_water, double residual_oil, double exponent) {
  constexpr int intervals = 1000;
  std::vector<Row> rows;
  for (int row = 0; row <= intervals; ++row) {
    const double x = static_cast<double>(row) / intervals;
    rows.push_back({connate_water + x * (1.0 - connate_water - residual_oil),
                    {{std::pow(x, exponent), std::pow(1.0 - x, exponent)}, 0.0}});
  }
  return SaturationTable(std::move(rows));
}

bool SaturationFunctions::has_capillary_pressure() const {
  return std::ranges::any_of(tables, [](const SaturationTable& table) {
    return std::ranges::any_of(table.rows(), [](const SaturationTable::Row& row) {
      return row.value.capillary_pressure != 0.0;
    });
  });
}

SaturationPoint SaturationFunctions::scaled(Index cell, double saturation) const {
  SaturationPoint result;
  const auto evaluate = [&](const CurveScaling& curve, auto select) {
    const Mapped mapped = to_table(curve, saturation);
    SaturationPoint point = table(cell).at(mapped.saturation);
    const double value = *select(point.value);
    const double extra = value > curve.knee ? curve.extra_factor : 0.0;
    *select(result.value) = curve.factor * value + extra * (value - curve.knee);
    *select(result.slope) = (curve.factor + extra) * mapped.slope * *select(point.slope);
  };
  evaluate(scaling[cell].water, [](SaturationValues& v) { return &v.permeability.water; });
  evaluate(scaling[cell].oil, [](SaturationValues& v) { return &v.permeability.oil; });
  evaluate(scaling[cell].capillary, [](SaturationValues& v) { return &v.capillary_pressure; });
  return result;
}

}  // namespace porograph
