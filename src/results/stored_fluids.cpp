#include "results/stored_fluids.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opm/output/eclipse/VectorItems/intehead.hpp>
#include <opm/output/eclipse/VectorItems/logihead.hpp>
#include <opm/output/eclipse/VectorItems/tabdims.hpp>
#include <optional>

#include "physics/tables.hpp"

namespace porograph {
namespace {

namespace items = Opm::RestartIO::Helpers::VectorItems;
namespace dims = items::TabDims;
using enum CellFluids::Phase;

/// Unused rows and defaulted end points hold a number beyond this.
bool is_filler(double value) {
  return std::abs(value) > 1e19;
}

/// Two columns of a table, of which the first rises.
struct Columns {
  std::vector<double> x, y;
};

/// A liquid or gas, in the file's units: a Liquid for each value of a second variable.
struct PvtTable {
  std::vector<double> nodes;
  std::vector<Liquid> branches;

  /// b and b / viscosity, linear between branches and beyond them.
  std::array<double, 2> operator()(double along, double across) const {
    const std::size_t i =
        nodes.size() < 2
            ? 0
            : std::upper_bound(nodes.begin() + 1, nodes.end() - 1, across) - nodes.begin();
    const double share = i == 0 ? 0.0 : (across - nodes[i - 1]) / (nodes[i] - nodes[i - 1]);
    const LiquidProperties low = liquid_at(branches[i == 0 ? 0 : i - 1], along);
    const LiquidProperties high = liquid_at(branches[i], along);
    return {std::lerp(low.shrinkage, high.shrinkage, share),
            std::lerp(low.conductivity, high.conductivity, share)};
  }
};

/// The TAB array: each kind of table is stored by column, then region, then branch, then row.
class Tables {
 public:
  explicit Tables(const ResultArrays& init)
      : init_(init),
        values_(init.numbers("TAB")),
        dims_(init.numbers("TABDIMS", dims::SofnNumTables + 1)),
        flags_(init.numbers("LOGIHEAD", items::ConstCo + 1)) {}

  struct Block {
    int start, regions, rows = 1, branches = 1;
  };
  int dimension(int item) const { return static_cast<int>(dims_[item]); }

  double value(const Block& block, int region, int column, int branch = 0, int row = 0) const {
    const double at =
        block.start - 1.0 + row +
        block.rows * (branch + block.branches * (region + 1.0 * block.regions * column));
    if (!(at >= 0.0 && at < std::ssize(values_))) init_.fail("TABDIMS does not describe TAB");
    return values_[static_cast<std::size_t>(at)];
  }

  Columns columns(const Block& block, int region, int column, int branch = 0) const {
    Columns found;
    for (int row = 0; row < block.rows && !is_filler(value(block, region, 0, branch, row)); ++row) {
      if (row > 0 && value(block, region, 0, branch, row) == found.x.back()) continue;
      found.x.push_back(value(block, region, 0, branch, row));
      found.y.push_back(value(block, region, column, branch, row));
    }
    if (!found.x.empty() && found.x.front() > found.x.back())
      std::ranges::reverse(found.x), std::ranges::reverse(found.y);
    if (found.x.empty() || !std::ranges::is_sorted(found.x))
      init_.fail(fmt::format("a table of region {} in TAB is empty or out of order", region + 1));
    return found;
  }

  Columns saturation_columns(int start, int rows, int regions, int region, int column) const {
    Columns found =
        columns({dimension(start), dimension(regions), dimension(rows)}, region, column);
    if (found.x.front() < -1e-6 || found.x.back() > 1.0 + 1e-6)
      init_.fail(fmt::format("a saturation of region {} in TAB is not within 0 to 1", region + 1));
    return found;
  }

  PvtTable pvt(CellFluids::Phase phase, int region) const {
    if (phase == water) {
      const Block block{dimension(dims::PvtwStart), dimension(dims::NumPvtwTables)};
      const auto at = [&](int column) { return value(block, region, column); };
      return {{}, {compressible_liquid(at(0), 1.0 / at(1), at(2), at(1) / at(3), at(2) - at(4))}};
    }
    if (phase == oil) {
      const Block block{dimension(dims::PvtoMainStart), dimension(dims::NumPvtoTables),
                        dimension(dims::NumPvtoPressNodes), dimension(dims::NumPvtoCompNodes)};
      const auto at = [&](int column) { return value(block, region, column); };
      if (flags_[items::ConstCo] != 0.0) {
        return {{}, {compressible_liquid(at(0), at(1), at(2), at(3), at(4))}};
      }
      return branched(block, region, flags_[items::IsLiveOil] != 0.0, dims::PvtoCompStart);
    }
    Block block{dimension(dims::PvtgMainStart), dimension(dims::NumPvtgTables),
                dimension(dims::NumPvtgCompNodes), dimension(dims::NumPvtgPressNodes)};
    if (!wet_gas()) std::swap(block.rows, block.branches);
    return branched(block, region, wet_gas(), dims::PvtgPressStart);
  }

  /// Wet gas has a branch for each pressure, along which the vaporised oil varies.
  bool wet_gas() const { return flags_[items::IsWetGas] != 0.0; }

 private:
  PvtTable branched(const Block& block, int region, bool several, int node_item) const {
    PvtTable table;
    if (several)
      table.nodes = columns({dimension(node_item), block.regions, block.branches}, region, 0).x;
    for (int branch = 0; branch < std::max(std::ssize(table.nodes), 1L); ++branch) {
      auto [along, factor] = columns(block, region, 1, branch);
      std::vector<double> viscosity = columns(block, region, 2, branch).y;
      for (std::size_t row = 0; row < along.size(); ++row) {
        viscosity[row] = factor[row] / viscosity[row];
        factor[row] = 1.0 / factor[row];
      }
      table.branches.push_back(tabulated_liquid(along, factor, viscosity));
    }
    return table;
  }

  const ResultArrays& init_;
  std::vector<double> values_, dims_, flags_;
};

struct PvtRegionTables {
  std::array<PvtTable, 3> phases;
  CellFluids::ByPhase surface_density{};  ///< kg in a surface unit, over m^3 in a reservoir unit.
};

/// Oil and one other phase, which stands in a SaturationTable where water does.
struct OilAndOther {
  SaturationTable table;
  EndPoints ends = end_points(table);
};

struct RockTables {
  std::optional<OilAndOther> water, gas;
};

class Evaluation {
 public:
  Evaluation(const ResultArrays& init, const ResultArrays& restart, const Model& model)
      : tables_(init), units_(model.units) {
    const int phases = static_cast<int>(init.numbers("INTEHEAD", items::PHASE + 1)[items::PHASE]);
    present_ = {(phases & 2) != 0, (phases & 1) != 0, (phases & 4) != 0};
    const std::size_t size = model.grid.cell_count();
    pressure_ = restart.numbers("PRESSURE", size);
    const bool mixed = std::ranges::count(present_, true) > 1;
    water_ = present_[water] && mixed ? restart.numbers("SWAT", size)
                                      : std::vector<double>(size, present_[water] ? 1.0 : 0.0);
    if (present_[gas] && present_[oil]) gas_ = restart.numbers("SGAS", size);
    dissolved_ = restart.numbers_or("RS", size, 0.0);
    vaporised_ = restart.numbers_or("RV", size, 0.0);
    for (std::size_t n = 0; n < end_points_.size(); ++n) {
      end_points_[n] = init.numbers_or(end_point_names[n], size, -1e20);
    }
    if (restart.has("PPCW")) end_points_[pcw] = restart.numbers("PPCW", size);

    pvt_region_ = regions(init, "PVTNUM", size, tables_.dimension(dims::DensityNumTables));
    for (int region = 0; region < std::ranges::max(pvt_region_); ++region) load_pvt(region);
    if (!mixed) return;
    rock_region_ =
        regions(init, "SATNUM", size,
                tables_.dimension(present_[oil] ? dims::SofnNumTables : dims::SwfnNumTables));
    for (int region = 0; region < std::ranges::max(rock_region_); ++region) load_rock(region);
  }

  CellFluids operator()(Index cell) const {
    CellFluids fluids{.pressure = pressure_[cell] * units_.pressure.size,
                      .dissolved_gas = dissolved_[cell],
                      .vaporised_oil = vaporised_[cell]};
    CellFluids::ByPhase permeability{1.0, 1.0, 1.0};
    CellFluids::ByPhase pressure{};
    if (!rock_.empty()) apply_rock(cell, permeability, pressure);

    const auto& [pvt, density] = pvt_[static_cast<int>(pvt_region_[cell]) - 1];
    const CellFluids::ByPhase mass{density[water], density[oil] + dissolved_[cell] * density[gas],
                                   density[gas] + vaporised_[cell] * density[oil]};
    for (const CellFluids::Phase phase : {water, oil, gas}) {
      if (!present_[phase]) continue;
      const auto [shrinkage, conductivity] = phase == gas && tables_.wet_gas()
                                                 ? pvt[phase](vaporised_[cell], pressure_[cell])
                                                 : pvt[phase](pressure_[cell], dissolved_[cell]);
      fluids.shrinkage[phase] = shrinkage;
      fluids.phases[phase] = {
          std::max(permeability[phase] * conductivity / (shrinkage * units::centipoise), 0.0),
          mass[phase] * shrinkage, pressure[phase] * units_.pressure.size};
    }
    return fluids;
  }

 private:
  enum EndPoint { swl, swcr, swu, sgl, sgcr, sgu, sowcr, sogcr, pcw };
  static constexpr std::array end_point_names{"SWL", "SWCR",  "SWU",   "SGL", "SGCR",
                                              "SGU", "SOWCR", "SOGCR", "PCW"};

  static std::vector<double> regions(const ResultArrays& init, const char* name, std::size_t size,
                                     int count) {
    std::vector<double> numbers = init.numbers_or(name, size, 1.0);
    const auto [lowest, highest] = std::ranges::minmax(numbers);
    if (lowest >= 1.0 && highest <= count) return numbers;
    init.fail(fmt::format("{} runs from {} to {}; expected 1 to {}", name, lowest, highest, count));
  }

  void load_pvt(int region) {
    constexpr double cubic_foot = units::foot * units::foot * units::foot;
    const bool field = units_.name == field_units.name;
    const Tables::Block densities{tables_.dimension(dims::DensityTableStart),
                                  tables_.dimension(dims::DensityNumTables)};
    PvtRegionTables& loaded = pvt_.emplace_back();
    for (const auto& [phase, column] : {std::pair{water, 1}, {oil, 0}, {gas, 2}}) {
      if (!present_[phase]) continue;
      loaded.phases[phase] = tables_.pvt(phase, region);
      double& density = loaded.surface_density[phase] = tables_.value(densities, region, column);
      if (field) density *= units::pound / cubic_foot;
      if (field && phase == gas) density *= 1000.0 * cubic_foot / units::barrel;
    }
  }

  void load_rock(int region) {
    using namespace dims;
    // With gas, the oil's saturation counts the connate water too.
    const auto load = [&](int start, int rows, int count, int oil_column, double connate) {
      const auto [saturation, permeability] =
          tables_.saturation_columns(start, rows, count, region, 1);
      const Columns capillary = tables_.saturation_columns(start, rows, count, region, 2);
      std::vector<SaturationTable::Row> own;
      for (std::size_t row = 0; row < saturation.size(); ++row)
        own.push_back({saturation[row], {{permeability[row], 0.0}, capillary.y[row]}});
      if (!present_[oil]) return OilAndOther{SaturationTable(std::move(own))};
      Columns of_oil = tables_.saturation_columns(SofnTableStart, SofnNumSatNodes, SofnNumTables,
                                                  region, oil_column);
      for (double& value : of_oil.x) value += connate;
      return OilAndOther{SaturationTable(with_oil_curve(std::move(own), of_oil.x, of_oil.y))};
    };
    RockTables& rock = rock_.emplace_back();
    if (present_[water]) rock.water = load(SwfnTableStart, SwfnNumSatNodes, SwfnNumTables, 1, 0.0);
    if (present_[gas]) {
      rock.gas = load(SgfnTableStart, SgfnNumSatNodes, SgfnNumTables, rock.water ? 2 : 1,
                      rock.water ? rock.water->ends.least : 0.0);
    }
  }

  void apply_rock(Index cell, CellFluids::ByPhase& permeability,
                  CellFluids::ByPhase& pressure) const {
    const RockTables& rock = rock_[static_cast<int>(rock_region_[cell]) - 1];
    const auto take = [&](EndPoint point, double& end, double shift = 0.0) {
      if (!is_filler(end_points_[point][cell])) end = end_points_[point][cell] + shift;
    };
    const auto at = [](const OilAndOther& curves, const EndPoints& ends, double saturation) {
      return curves_at(curves.table, scaling_of(ends, curves.ends, false), saturation).value;
    };
    const double sw = water_[cell];
    const double sg = !present_[gas] ? 0.0 : present_[oil] ? gas_[cell] : 1.0 - sw;
    double connate = 0.0;
    if (rock.water) {
      EndPoints ends = rock.water->ends;
      take(swl, ends.least), take(swcr, ends.critical), take(swu, ends.most);
      take(sowcr, ends.residual_oil), take(pcw, ends.capillary_peak);
      connate = ends.least;
      const SaturationValues values = at(*rock.water, ends, sw);
      permeability[water] = values.permeability.water;
      pressure[water] = -values.capillary_pressure;
      permeability[oil] = at(*rock.water, ends, sw + sg).permeability.oil;
    }
    if (!rock.gas) return;
    EndPoints ends = rock.gas->ends;
    take(sgl, ends.least), take(sgcr, ends.critical), take(sgu, ends.most);
    take(sogcr, ends.residual_oil, connate);
    const SaturationValues values = at(*rock.gas, ends, sg);
    permeability[gas] = values.permeability.water;
    pressure[gas] = values.capillary_pressure;
    // ECLIPSE's default three-phase model: a mean weighted by gas and by mobile water.
    const double gas_weight = sg > 0.0 ? sg / (sg + std::max(sw - connate, 0.0)) : 0.0;
    permeability[oil] =
        std::lerp(permeability[oil], at(*rock.gas, ends, sg + sw - connate).permeability.oil,
                  rock.water ? gas_weight : 1.0);
  }

  Tables tables_;
  UnitSystem units_;
  std::array<bool, 3> present_{};
  std::vector<double> pressure_, water_, gas_, dissolved_, vaporised_, pvt_region_, rock_region_;
  std::array<std::vector<double>, end_point_names.size()> end_points_;
  std::vector<PvtRegionTables> pvt_;
  std::vector<RockTables> rock_;
};

}  // namespace

double CellFluids::reservoir_volume(const ByPhase& surface) const {
  const double free = 1.0 / (1.0 - dissolved_gas * vaporised_oil);
  return surface[water] / shrinkage[water] +
         free * (surface[oil] - vaporised_oil * surface[gas]) / shrinkage[oil] +
         free * (surface[gas] - dissolved_gas * surface[oil]) / shrinkage[gas];
}

bool has_fluid_tables(const ResultArrays& init) {
  return init.has("TAB") && init.has("TABDIMS");
}

std::vector<CellFluids> cell_fluids(const ResultArrays& init, const ResultArrays& restart,
                                    const Model& model) {
  std::vector<CellFluids> fluids(model.grid.cell_count(),
                                 {.phases = {{{1.0 / units::centipoise, 0.0, 0.0}}}});
  if (!has_fluid_tables(init)) return fluids;
  const Evaluation evaluate(init, restart, model);
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) fluids[cell] = evaluate(cell);
  return fluids;
}

}  // namespace porograph
