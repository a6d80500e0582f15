#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "deck/opm/reservoir.hpp"
#include "physics/equilibrium.hpp"
#include "physics/tables.hpp"

namespace porograph::deck {
namespace {

const Opm::DeckKeyword& last_use(const Input& input, const std::string& keyword) {
  return *input.keywords.getKeywordList(keyword).back();
}

double number(const Opm::DeckRecord& record, std::size_t item) {
  return record.getItem(item).getSIDouble(0);
}

/// Linear between the rows of a table with `columns` columns, and constant beyond them.
double interpolate(std::span<const double> table, std::size_t columns, double x) {
  if (x <= table[0]) return table[1];
  for (std::size_t row = columns; row < table.size(); row += columns) {
    const double* before = &table[row - columns];
    if (x > table[row]) continue;
    return std::lerp(before[1], table[row + 1], (x - before[0]) / (table[row] - before[0]));
  }
  return table[table.size() - columns + 1];
}

/// Where the deck declares gas, refuses it if there is any.
void refuse_gas_cap(const Reservoir& reservoir, const EquilibriumCells& cells,
                    std::span<const Equilibrium> regions) {
  const Opm::DeckKeyword& keyword = last_use(reservoir.input, "EQUIL");
  for (Index cell = 0; cell < reservoir.cell_count(); ++cell) {
    const std::size_t region = cells.region.empty() ? 0 : cells.region[cell];
    const auto [top, bottom] = cells.extent[cell];
    const double highest = top + 0.5 * (bottom - top) / std::max(regions[region].slices, 1);
    const double contact = number(keyword[region], 4);
    if (highest >= contact && regions[region].datum_depth >= contact &&
        number(keyword[region], 5) == 0.0)
      continue;
    return reservoir.input.refuse(
        "EQUIL",
        fmt::format(
            "not simulated: free gas, which its gas-oil contact puts in cell {} or at the datum",
            cell_name(reservoir.ijk(cell))));
  }
}

void read_equilibrium(const Reservoir& reservoir, std::span<const std::array<double, 2>> extent,
                      Case& model) {
  Input& input = reservoir.input;
  std::vector<Equilibrium> regions;
  for (const Opm::DeckRecord& record : last_use(input, "EQUIL")) {
    const int accuracy = record.getItem(8).get<int>(0);
    regions.push_back({number(record, 0), number(record, 1), number(record, 2), number(record, 3),
                       2 * std::abs(accuracy)});
  }
  const std::vector<std::uint16_t> region = reservoir.regions("EQLNUM", regions.size());
  const EquilibriumCells cells{extent, region, reservoir.values("SWATINIT")};
  if (input.has("GAS")) refuse_gas_cap(reservoir, cells, regions);
  if (input.has("SWATINIT") && !model.saturation_functions.has_capillary_pressure()) {
    input.warnings.push_back(
        input.place("SWATINIT") +
        ": SWATINIT has no effect, as there is no capillary pressure to scale");
  }
  equilibrate(model, regions, cells);
  for (Index cell = 0; cell < reservoir.cell_count(); ++cell) {
    if (model.initial_pressure[cell] > 0.0 && std::isfinite(model.initial_pressure[cell])) continue;
    input.fail("EQUIL", fmt::format("EQUIL gives cell {} a pressure of {:g} {}; check the datum",
                                    cell_name(reservoir.ijk(cell)),
                                    model.initial_pressure[cell] / model.units.pressure.size,
                                    model.units.pressure.label));
  }
}

std::vector<double> initial_concentration(const Reservoir& reservoir, const std::string& tracer,
                                          const Grid& grid) {
  const Input& input = reservoir.input;
  std::vector<double> values(reservoir.cell_count());
  if (input.has("TBLKF" + tracer)) {
    const auto& given = input.record("TBLKF" + tracer).getItem(0).getData<double>();
    for (Index cell = 0; cell < reservoir.cell_count(); ++cell)
      values[cell] = given[reservoir.box_index[cell]];
  } else if (input.has("TVDPF" + tracer)) {
    const Opm::DeckKeyword& tables = last_use(input, "TVDPF" + tracer);
    if (tables.size() > 1) reservoir.input.refuse(tables.name(), "only one table is supported");
    if (tables.empty()) return values;
    const std::vector<double>& table = tables[0].getItem(0).getSIDoubleData();
    for (Index cell = 0; cell < reservoir.cell_count(); ++cell)
      values[cell] = interpolate(table, 2, grid.depth[cell]);
  }
  return values;
}

double typical_pressure(const Reservoir& reservoir) {
  if (reservoir.input.has("EQUIL")) return number(reservoir.input.record("EQUIL"), 1);
  const auto pressure = reservoir.values("PRESSURE");
  if (pressure.empty()) return 200.0 * units::bar;
  return std::accumulate(pressure.begin(), pressure.end(), 0.0) /
         static_cast<double>(pressure.size());
}

}  // namespace

void read_initial_state(const Reservoir& reservoir, std::span<const std::array<double, 2>> extent,
                        Case& model) {
  Input& input = reservoir.input;
  input.require("EQUIL PRESSURE", "its initial state");
  const bool gas_in_tables =
      input.has("GAS") && std::ranges::any_of(std::array{"SGOF", "SGFN"}, [&](const char* name) {
        return input.has(name) &&
               std::ranges::any_of(last_use(input, name), [](const Opm::DeckRecord& table) {
                 return table.getItem(0).hasValue(0) && table.getItem(0).getSIDouble(0) > 0.0;
               });
      });
  if (gas_in_tables)
    input.refuse("GAS", "not simulated: free gas, of which the tables leave some in every cell");
  if (input.has("EQUIL")) {
    for (const char* name : {"PRESSURE", "SWAT", "SGAS"}) {
      if (input.has(name))
        input.fail(name, fmt::format("the deck has both EQUIL and {}; remove one", name));
    }
    return input.guard("EQUIL", [&] { read_equilibrium(reservoir, extent, model); });
  }
  input.require("SWAT", "its initial state");
  if (input.has("SWATINIT")) input.fail("SWATINIT", "SWATINIT needs EQUIL; use SWAT alone");
  const auto pressure = reservoir.values("PRESSURE");
  const auto saturation = reservoir.values("SWAT");
  model.initial_pressure.assign(pressure.begin(), pressure.end());
  model.initial_saturation.assign(saturation.begin(), saturation.end());
  if (std::ranges::any_of(reservoir.values("SGAS"), [](double gas) { return gas > 0.0; })) {
    input.refuse("SGAS", "not simulated: free gas");
  }
}

void read_tracers(const Reservoir& reservoir, Case& model) {
  for (const Opm::DeckKeyword* keyword : reservoir.input.keywords.getKeywordList("TRACER")) {
    for (const Opm::DeckRecord& record : *keyword) {
      const std::string name = record.getItem(0).get<std::string>(0);
      if (name.empty() || name.size() > 3 ||
          std::ranges::count(model.tracers, name, &Tracer::name) > 0) {
        reservoir.input.fail(
            "TRACER",
            fmt::format("the tracer '{}' needs a name of its own, of 1 to 3 characters", name));
      }
      model.tracers.push_back({name, initial_concentration(reservoir, name, model.grid)});
    }
  }
  for (const auto& [keyword, place] : reservoir.input.places) {
    if (!keyword.starts_with("TBLKF") && !keyword.starts_with("TVDPF")) continue;
    if (std::ranges::count(model.tracers, keyword.substr(5), &Tracer::name) > 0) continue;
    reservoir.input.fail(keyword,
                         fmt::format("{} is for a tracer that TRACER does not define", keyword));
  }
}

void make_single_phase(const Reservoir& reservoir, Case& model) {
  PvtRegion fluid;
  fluid.water = fluid.oil = incompressible_liquid(units::centipoise);
  model.gravity = 0.0;
  model.pvt = {fluid};
  model.pvt_region.clear();
  model.saturation_functions = {
      {SaturationTable({{0.0, {{0.0, 1.0}}}, {1.0, {{1.0, 0.0}}}})}, {}, {}};
  model.aquifers.clear();
  model.tracers.clear();
  model.initial_pressure.assign(reservoir.cell_count(), typical_pressure(reservoir));
  model.initial_saturation.assign(reservoir.cell_count(), 1.0);
}

double gas_volume_factor(const Reservoir& reservoir) {
  const Input& input = reservoir.input;
  const double pressure = typical_pressure(reservoir);
  if (input.has("PVDG")) {
    return interpolate(input.record("PVDG").getItem(0).getSIDoubleData(), 3, pressure);
  }
  if (!input.has("PVTG")) return units::bar / pressure;
  std::vector<double> table;
  for (const Opm::DeckRecord& record : last_use(input, "PVTG")) {
    if (!record.getItem(0).hasValue(0)) break;
    table.insert(table.end(), {number(record, 0), record.getItem(1).getSIDouble(1)});
  }
  return table.empty() ? units::bar / pressure : interpolate(table, 2, pressure);
}

}  // namespace porograph::deck
