#include "results/fluid_tables.hpp"

#include <algorithm>

#include "physics/properties.hpp"

namespace porograph {
namespace {

/// Rows of values, for each region.
using Tables = std::vector<std::vector<std::vector<double>>>;

/// Places in TABDIMS.
constexpr int oil_start = 6, oil_rows = 9, oil_regions = 10, water_start = 11, water_regions = 12,
              density_start = 18, density_regions = 19, swfn_start = 20, swfn_rows = 21,
              swfn_regions = 22, sofn_start = 26, sofn_rows = 28, sofn_regions = 29;
constexpr double filler = 1e20;

/// Appends to each row the slope of each of its values but the first, from the row before.
Tables with_slopes(Tables tables) {
  for (auto& rows : tables) {
    const std::size_t columns = rows.front().size();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 1; column < columns; ++column) {
        rows[row].push_back(row == 0 ? filler
                                     : (rows[row][column] - rows[row - 1][column]) /
                                           (rows[row][0] - rows[row - 1][0]));
      }
    }
  }
  return tables;
}

struct Layout {
  std::vector<int> dimensions = std::vector<int>(100, 1);
  std::vector<double> values;

  /// By column, then region, then row. Returns the number of rows.
  int add(int start_item, int regions_item, const Tables& tables) {
    dimensions[start_item] = static_cast<int>(values.size()) + 1;
    dimensions[regions_item] = static_cast<int>(tables.size());
    std::size_t most = 0;
    for (const auto& rows : tables) most = std::max(most, rows.size());
    for (std::size_t column = 0; column < tables[0][0].size(); ++column) {
      for (const auto& rows : tables) {
        for (const auto& row : rows) values.push_back(row[column]);
        values.insert(values.end(), most - rows.size(), filler);
      }
    }
    dimensions[0] = static_cast<int>(values.size());
    return static_cast<int>(most);
  }
};

void add_fluids(Layout& layout, const Case& model) {
  const double unit = model.units.pressure.size;
  const bool field = model.units.name == field_units.name;
  const double density_unit =
      field ? units::pound / (units::foot * units::foot * units::foot) : 1.0;
  Tables oil, water, density;
  for (const PvtRegion& region : model.pvt) {
    auto& rows = oil.emplace_back();
    const auto add_oil = [&](double pressure) {
      const LiquidProperties at = liquid_at(region.oil, pressure);
      rows.push_back({pressure / unit, at.shrinkage, at.conductivity * units::centipoise});
    };
    for (const Liquid::Piece& piece : region.oil.pieces) add_oil(piece.origin);
    add_oil(region.oil.pieces.back().origin + 10.0 * units::bar);

    const auto& [origin, shrinkage, conductivity] = region.water.pieces.front();
    water.push_back(
        {{origin / unit, shrinkage[0], unit * shrinkage[1] / shrinkage[0],
          conductivity[0] * units::centipoise, unit * conductivity[1] / conductivity[0]}});
    density.push_back({{region.surface_density.oil / density_unit,
                        region.surface_density.water / density_unit, 1.0 / density_unit}});
  }
  layout.dimensions[oil_rows] = layout.add(oil_start, oil_regions, with_slopes(oil));
  layout.add(water_start, water_regions, water);
  layout.add(density_start, density_regions, density);
}

void add_saturation_functions(Layout& layout, const Case& model) {
  Tables oil, water;
  for (const SaturationTable& table : model.saturation_functions.tables) {
    oil.emplace_back();
    water.emplace_back();
    for (const auto& [saturation, value] : table.rows()) {
      oil.back().push_back({1.0 - saturation, value.permeability.oil});
      water.back().push_back({saturation, value.permeability.water,
                              value.capillary_pressure / model.units.pressure.size});
    }
    std::ranges::reverse(oil.back());
  }
  layout.dimensions[sofn_rows] = layout.add(sofn_start, sofn_regions, with_slopes(oil));
  layout.dimensions[swfn_rows] = layout.add(swfn_start, swfn_regions, with_slopes(water));
}

void write_end_points(EclipseFile& file, const Case& model) {
  const SaturationFunctions& functions = model.saturation_functions;
  const auto write = [&](std::string_view name, const auto& end_point) {
    std::vector<float> values;
    values.reserve(functions.scaling.size());
    for (Index cell = 0; cell < std::ssize(functions.scaling); ++cell)
      values.push_back(end_point(functions.scaling[cell], cell));
    if (!values.empty()) file.write(name, values);
  };
  write("SWL", [](const EndPointScaling& scaling, Index) { return scaling.capillary.cell[0]; });
  write("SWCR", [](const EndPointScaling& scaling, Index) { return scaling.water.cell[0]; });
  write("SWU", [](const EndPointScaling& scaling, Index) { return scaling.water.cell[2]; });
  write("SOWCR", [](const EndPointScaling& scaling, Index) { return 1.0 - scaling.oil.cell[2]; });
  write("PCW", [&](const EndPointScaling&, Index cell) {
    return functions.capillary_peak(cell) / model.units.pressure.size;
  });
}

}  // namespace

void write_fluid_tables(EclipseFile& file, const Case& model) {
  if (model.saturation_functions.tables.empty()) return;
  Layout layout;
  add_fluids(layout, model);
  add_saturation_functions(layout, model);
  file.write("TABDIMS", layout.dimensions);
  file.write("TAB", layout.values);
  write_end_points(file, model);
}

}  // namespace porograph
