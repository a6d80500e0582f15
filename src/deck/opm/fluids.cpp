#include <fmt/core.h>

#include <cmath>
#include <opm/input/eclipse/EclipseState/Tables/SimpleTable.hpp>
#include <opm/input/eclipse/EclipseState/Tables/TableColumn.hpp>

#include "deck/opm/reservoir.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

using Row = SaturationTable::Row;

std::vector<double> column(const Opm::SimpleTable& table, std::size_t number) {
  return table.getColumn(number).vectorCopy();
}

template <class Record>
Liquid liquid_of(const Record& record) {
  return Liquid::slightly_compressible(record.reference_pressure, record.volume_factor,
                                       record.compressibility, record.viscosity,
                                       record.viscosibility);
}

PvtRegion read_pvt(const Reservoir& reservoir, std::size_t region) {
  const Opm::TableManager& tables = reservoir.tables;
  PvtRegion pvt;
  pvt.water = liquid_of(tables.getPvtwTable().at(region));
  if (reservoir.input.has("PVCDO")) {
    pvt.oil = liquid_of(tables.getPvcdoTable().at(region));
  } else {
    const Opm::SimpleTable& table = tables.getPvdoTables()[region];
    pvt.oil = Liquid::tabulated(column(table, 0), column(table, 1), column(table, 2));
  }
  const Opm::DENSITYRecord& density = tables.getDensityTable().at(region);
  pvt.surface_density = {density.water, density.oil};
  if (reservoir.input.has("ROCK")) {
    if (region >= tables.getRockTable().size()) {
      reservoir.input.fail("ROCK", fmt::format("ROCK has no record for PVT region {}", region + 1));
    }
    pvt.rock_reference_pressure = tables.getRockTable()[region].reference_pressure;
    pvt.rock_compressibility = tables.getRockTable()[region].compressibility;
  }
  return pvt;
}

/// The rows of SWOF, or of SWFN and the oil table at the saturations of both.
std::vector<Row> read_rows(const Reservoir& reservoir, std::size_t region) {
  const Opm::TableManager& tables = reservoir.tables;
  std::vector<Row> rows;
  if (reservoir.input.has("SWOF")) {
    const Opm::SimpleTable& table = tables.getSwofTables()[region];
    for (std::size_t n = 0; n < table.numRows(); ++n) {
      rows.push_back({table.get(0, n), {{table.get(1, n), table.get(2, n)}, table.get(3, n)}});
    }
    return rows;
  }
  const Opm::SimpleTable& water = tables.getSwfnTables()[region];
  const Opm::SimpleTable& oil =
      (reservoir.input.has("SOF2") ? tables.getSof2Tables() : tables.getSof3Tables())[region];
  std::vector<double> saturations = column(water, 0);
  const double least = saturations.front();
  const double most = saturations.back();
  for (const double of_oil : column(oil, 0)) {
    if (1.0 - of_oil > least + 1e-9 && 1.0 - of_oil < most - 1e-9)
      saturations.push_back(1.0 - of_oil);
  }
  std::ranges::sort(saturations);
  const auto value = [](const Opm::SimpleTable& table, std::size_t number, double saturation) {
    return table.getColumn(number).eval(table.getColumn(0).lookup(saturation));
  };
  for (const double s : saturations) {
    if (!rows.empty() && s - rows.back().saturation < 1e-9) continue;
    rows.push_back({s, {{value(water, 1, s), value(oil, 1, 1.0 - s)}, value(water, 2, s)}});
  }
  return rows;
}

SaturationTable read_table(const Reservoir& reservoir, std::size_t region) {
  std::vector<Row> rows = read_rows(reservoir, region);
  const double negligible =
      reservoir.runspec.saturationFunctionControls().minimumRelpermMobilityThreshold();
  for (Row& row : rows) {
    Phases& permeability = row.value.permeability;
    if (permeability.water <= negligible) permeability.water = 0.0;
    if (permeability.oil <= negligible) permeability.oil = 0.0;
  }
  const std::string keyword = reservoir.input.has("SWOF") ? "SWOF" : "SWFN";
  if (rows.front().value.permeability.water > 0.0 || rows.back().value.permeability.oil > 0.0) {
    reservoir.input.fail(
        keyword,
        fmt::format("{} table {}: the relative permeability of water must be 0 at the first "
                    "saturation, and that of oil 0 at the last",
                    keyword, region + 1));
  }
  return SaturationTable(std::move(rows));
}

/// The end points of a table, or of a cell. Saturations are of water, but for `residual_oil`.
struct EndPoints {
  double least, critical, residual_oil, most;
  double water_peak, oil_peak, capillary_peak;
};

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

/// KRWR and KRORW: the value at the middle one of three points.
void scale_middles(const Reservoir& reservoir, const std::string& name,
                   SaturationFunctions& functions) {
  const bool water = name == "KRWR";
  const std::span<const double> wanted = reservoir.values(name);
  if (!wanted.empty() && !reservoir.runspec.endpointScaling().threepoint()) {
    return reservoir.input.refuse(name, "is simulated only with three-point scaling (SCALECRS)");
  }
  for (Index cell = 0; cell < std::ssize(wanted); ++cell) {
    CurveScaling& curve = water ? functions.scaling[cell].water : functions.scaling[cell].oil;
    const auto own = [&](int point) {
      const Phases values = functions.table(cell).at(curve.table[point]).value.permeability;
      return water ? values.water : values.oil;
    };
    const int end = water ? 2 : 0;
    const double rise = own(end) - own(1);
    const double wanted_rise = curve.factor * own(end) - wanted[cell];
    const bool reached = std::abs(curve.cell[end] - curve.cell[1]) > 1e-9;
    if (own(1) == 0.0 ||
        (reached && (wanted_rise < -1e-9 || (rise < 1e-9 && wanted_rise > 1e-9)))) {
      return reservoir.input.refuse(name,
                                    fmt::format("in cell {} it must be at most the curve's largest "
                                                "value, and equal to that where the table is level",
                                                cell_name(reservoir.ijk(cell))));
    }
    curve.factor = wanted[cell] / own(1);
    curve.knee = static_cast<float>(own(1));
    if (reached && rise >= 1e-9)
      curve.extra_factor = static_cast<float>(wanted_rise / rise - curve.factor);
  }
}

void read_scaling(const Reservoir& reservoir, SaturationFunctions& functions) {
  const Input& input = reservoir.input;
  std::vector<std::pair<std::span<const double>, double EndPoints::*>> given;
  std::string last = "SWATINIT";
  for (const auto& [name, member] : {std::pair{"KRW", &EndPoints::water_peak},
                                     {"KRO", &EndPoints::oil_peak},
                                     {"PCW", &EndPoints::capillary_peak},
                                     {"SWU", &EndPoints::most},
                                     {"SOWCR", &EndPoints::residual_oil},
                                     {"SWCR", &EndPoints::critical},
                                     {"SWL", &EndPoints::least}}) {
    if (!input.has(name)) continue;
    if (!input.has("ENDSCALE") && !input.has("SWATINIT")) {
      input.fail(name, fmt::format("{} needs ENDSCALE in the RUNSPEC section", name));
    }
    given.emplace_back(reservoir.values(name), member);
    last = name;
  }
  if (given.empty() && !input.has("SWATINIT") && !input.has("KRWR") && !input.has("KRORW")) return;

  std::vector<EndPoints> tables;
  for (const SaturationTable& table : functions.tables) tables.push_back(end_points(table));
  const bool three_points = reservoir.runspec.endpointScaling().threepoint();
  functions.scaling.reserve(reservoir.cell_count());
  for (Index cell = 0; cell < reservoir.cell_count(); ++cell) {
    const EndPoints& table = tables[functions.region.empty() ? 0 : functions.region[cell]];
    EndPoints own = table;
    for (const auto& [values, member] : given) own.*member = values[cell];
    if (own.least >= own.most || own.critical >= own.most || own.least >= 1.0 - own.residual_oil) {
      input.fail(last,
                 fmt::format("the end points in cell {} leave no range for a phase to move in: "
                             "SWL {:g}, SWCR {:g}, SOWCR {:g}, SWU {:g}",
                             cell_name(reservoir.ijk(cell)), own.least, own.critical,
                             own.residual_oil, own.most));
    }
    functions.scaling.push_back(scaling_of(own, table, three_points));
  }
}

}  // namespace

void read_fluids(const Reservoir& reservoir, Case& model) {
  const Input& input = reservoir.input;
  input.require("PVTW", "the properties of water");
  input.require("PVDO PVCDO", "the properties of oil");
  input.require("DENSITY GRAVITY", "the weight of its fluids");
  input.require("SWOF SWFN", "relative permeability");
  if (!input.has("SWOF")) input.require("SOF2 SOF3", "the relative permeability of oil");
  for (const auto& [one, other] :
       {std::pair{"PVDO", "PVCDO"}, {"SWOF", "SWFN"}, {"SOF2", "SOF3"}}) {
    if (!input.has(one) || !input.has(other)) continue;
    input.fail(other, fmt::format("the deck has both {} and {}; remove one", one, other));
  }

  const Opm::Tabdims& sizes = reservoir.tables.getTabdims();
  SaturationFunctions& functions = model.saturation_functions;
  input.guard("PROPS", [&] {
    model.pvt.clear();
    for (std::size_t region = 0; region < sizes.getNumPVTTables(); ++region) {
      model.pvt.push_back(read_pvt(reservoir, region));
    }
    for (std::size_t region = 0; region < sizes.getNumSatTables(); ++region) {
      functions.tables.push_back(read_table(reservoir, region));
    }
  });
  model.pvt_region = reservoir.regions("PVTNUM", model.pvt.size());
  functions.region = reservoir.regions("SATNUM", functions.tables.size());
  read_scaling(reservoir, functions);
  for (const char* name : {"KRWR", "KRORW"}) scale_middles(reservoir, name, functions);
}

}  // namespace porograph::deck
