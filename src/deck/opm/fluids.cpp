#include <fmt/core.h>

#include <cmath>
#include <opm/input/eclipse/EclipseState/Tables/SimpleTable.hpp>
#include <opm/input/eclipse/EclipseState/Tables/TableColumn.hpp>

#include "deck/opm/reservoir.hpp"
#include "deck/opm/words.hpp"
#include "physics/properties.hpp"
#include "physics/tables.hpp"

namespace porograph::deck {
namespace {

using Row = SaturationTable::Row;

std::vector<double> column(const Opm::SimpleTable& table, std::size_t number) {
  return table.getColumn(number).vectorCopy();
}

template <class Record>
Liquid liquid_of(const Record& record) {
  return compressible_liquid(record.reference_pressure, record.volume_factor,
                             record.compressibility, record.viscosity, record.viscosibility);
}

PvtRegion read_pvt(const Reservoir& reservoir, std::size_t region) {
  const Opm::TableManager& tables = reservoir.tables;
  PvtRegion pvt;
  pvt.water = liquid_of(tables.getPvtwTable().at(region));
  if (reservoir.input.has("PVCDO")) {
    pvt.oil = liquid_of(tables.getPvcdoTable().at(region));
  } else {
    const Opm::SimpleTable& table = tables.getPvdoTables()[region];
    pvt.oil = tabulated_liquid(column(table, 0), column(table, 1), column(table, 2));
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
  for (std::size_t n = 0; n < water.numRows(); ++n)
    rows.push_back({water.get(0, n), {{water.get(1, n), 0.0}, water.get(2, n)}});
  return with_oil_curve(std::move(rows), column(oil, 0), column(oil, 1));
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
      const Phases values = curves_at(functions.table(cell), curve.table[point]).value.permeability;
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
