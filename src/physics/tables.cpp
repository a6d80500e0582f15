#include "physics/tables.hpp"

#include <algorithm>
#include <cmath>

#include "physics/properties.hpp"

namespace porograph {

using Row = SaturationTable::Row;

Liquid compressible_liquid(double reference_pressure, double volume_factor, double compressibility,
                           double viscosity, double viscosibility) {
  const auto exponential = [](double value, double rate) {
    return std::array{value, value * rate, 0.5 * value * rate * rate};
  };
  Liquid liquid;
  liquid.pieces = {
      {reference_pressure, exponential(1.0 / volume_factor, compressibility),
       exponential(1.0 / (volume_factor * viscosity), compressibility - viscosibility)}};
  return liquid;
}

Liquid incompressible_liquid(double viscosity) {
  return compressible_liquid(0.0, 1.0, 0.0, viscosity, 0.0);
}

Liquid tabulated_liquid(std::span<const double> pressure, std::span<const double> volume_factor,
                        std::span<const double> viscosity) {
  if (pressure.size() == 1) {
    return compressible_liquid(pressure[0], volume_factor[0], 0.0, viscosity[0], 0.0);
  }
  Liquid liquid;
  liquid.pieces.clear();
  for (std::size_t row = 0; row + 1 < pressure.size(); ++row) {
    const auto line = [&](double low, double high) {
      return std::array{low, (high - low) / (pressure[row + 1] - pressure[row]), 0.0};
    };
    const double low = 1.0 / volume_factor[row];
    const double high = 1.0 / volume_factor[row + 1];
    liquid.pieces.push_back(
        {pressure[row], line(low, high), line(low / viscosity[row], high / viscosity[row + 1])});
  }
  return liquid;
}

SaturationTable corey_table(double connate_water, double residual_oil, double exponent) {
  constexpr int intervals = 1000;
  std::vector<Row> rows;
  for (int row = 0; row <= intervals; ++row) {
    const double x = static_cast<double>(row) / intervals;
    rows.push_back({connate_water + x * (1.0 - connate_water - residual_oil),
                    {{std::pow(x, exponent), std::pow(1.0 - x, exponent)}, 0.0}});
  }
  return SaturationTable(std::move(rows));
}

std::vector<Row> with_oil_curve(std::vector<Row> water, std::span<const double> oil_saturation,
                                std::span<const double> oil_permeability) {
  constexpr double rounding = 1e-9;
  std::vector<Row> oil;
  std::vector<double> saturations;
  saturations.reserve(water.size() + oil_saturation.size());
  for (const Row& row : water) saturations.push_back(row.saturation);
  for (std::size_t row = oil_saturation.size(); row-- > 0;) {
    const double s = 1.0 - oil_saturation[row];
    oil.push_back({s, {{0.0, oil_permeability[row]}}});
    if (s > water.front().saturation + rounding && s < water.back().saturation - rounding)
      saturations.push_back(s);
  }
  std::ranges::sort(saturations);

  const SaturationTable water_table(std::move(water));
  const SaturationTable oil_table(std::move(oil));
  std::vector<Row> rows;
  for (const double s : saturations) {
    if (!rows.empty() && s - rows.back().saturation < rounding) continue;
    SaturationValues values = curves_at(water_table, s).value;
    // At the end of the oil's curve, rounding must not leave it a trace.
    const auto oil_at = [&](double at) { return curves_at(oil_table, at).value.permeability.oil; };
    values.permeability.oil = oil_at(s + rounding) == 0.0 ? 0.0 : oil_at(s);
    rows.push_back({s, values});
  }
  return rows;
}

EndPoints end_points(const SaturationTable& table) {
  const auto rows = table.rows();
  EndPoints ends{rows.front().saturation,
                 0.0,
                 0.0,
                 rows.back().saturation,
                 rows.back().value.permeability.water,
                 rows.front().value.permeability.oil,
                 rows.front().value.capillary_pressure};
  for (const Row& row : rows) {
    if (row.value.permeability.water == 0.0) ends.critical = row.saturation;
    if (row.value.permeability.oil == 0.0)
      ends.residual_oil = std::max(ends.residual_oil, 1.0 - row.saturation);
  }
  return ends;
}

EndPointScaling scaling_of(const EndPoints& cell, const EndPoints& table, bool three_points) {
  const auto points = [](double low, double middle, double high) {
    return std::array{low, std::clamp(middle, low, std::max(low, high)), std::max(low, high)};
  };
  const auto water = [&](const EndPoints& e) {
    return points(e.critical, three_points ? 1.0 - e.residual_oil : e.most, e.most);
  };
  const auto oil = [&](const EndPoints& e) {
    return points(e.least, three_points ? e.critical : 1.0, 1.0 - e.residual_oil);
  };
  const auto capillary = [&](const EndPoints& e) { return points(e.least, e.most, e.most); };
  const auto ratio = [](double wanted, double own) { return own == 0.0 ? 1.0 : wanted / own; };
  return {{water(cell), water(table), ratio(cell.water_peak, table.water_peak)},
          {oil(cell), oil(table), ratio(cell.oil_peak, table.oil_peak)},
          {capillary(cell), capillary(table), ratio(cell.capillary_peak, table.capillary_peak)}};
}

}  // namespace porograph
