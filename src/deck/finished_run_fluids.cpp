#include "deck/finished_run_fluids.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opm/output/eclipse/VectorItems/intehead.hpp>
#include <opm/output/eclipse/VectorItems/logihead.hpp>
#include <opm/output/eclipse/VectorItems/tabdims.hpp>

namespace porograph {
namespace {

namespace items = Opm::RestartIO::Helpers::VectorItems;
namespace dims = items::TabDims;
using enum CellFluids::Phase;

/// Unused rows and defaulted end points hold a number beyond this.
bool is_filler(double value) {
  return std::abs(value) > 1e19;
}

/// Linear between rows and beyond the ends.
struct Curve {
  std::vector<double> x, y;

  double operator()(double at) const {
    if (x.size() < 2) return y.front();
    const std::size_t i = std::upper_bound(x.begin() + 1, x.end() - 1, at) - x.begin();
    return x[i] > x[i - 1] ? std::lerp(y[i - 1], y[i], (at - x[i - 1]) / (x[i] - x[i - 1])) : y[i];
  }
  /// At the same share of the way from `low` to `high` as from `start` to the last row.
  double scaled(double at, double low, double high, double start) const {
    if (is_filler(low)) low = start;
    if (is_filler(high)) high = x.back();
    const double share = high > low ? std::clamp((at - low) / (high - low), 0.0, 1.0) : 0.0;
    return (*this)(std::lerp(start, x.back(), share));
  }
  double permeability(double saturation, double critical, double highest) const {
    const auto flowing = std::ranges::find_if(y, [](double value) { return value > 0.0; });
    return scaled(saturation, critical, highest, x[std::max(flowing - y.begin(), 1L) - 1]);
  }
};

/// A liquid or gas: b and b / viscosity on branches, one for each value of a second variable.
struct PvtTable {
  std::vector<double> nodes;
  std::vector<std::array<Curve, 2>> branches;

  std::array<double, 2> operator()(double along, double across) const {
    if (branches.size() < 2) return {branches[0][0](along), branches[0][1](along)};
    const std::size_t i =
        std::upper_bound(nodes.begin() + 1, nodes.end() - 1, across) - nodes.begin();
    const double share = (across - nodes[i - 1]) / (nodes[i] - nodes[i - 1]);
    return {std::lerp(branches[i - 1][0](along), branches[i][0](along), share),
            std::lerp(branches[i - 1][1](along), branches[i][1](along), share)};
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

  Curve curve(const Block& block, int region, int column, int branch = 0) const {
    Curve curve;
    for (int row = 0; row < block.rows && !is_filler(value(block, region, 0, branch, row)); ++row) {
      curve.x.push_back(value(block, region, 0, branch, row));
      curve.y.push_back(value(block, region, column, branch, row));
    }
    if (curve.x.empty())
      init_.fail(fmt::format("a table of region {} in TAB is empty", region + 1));
    if (curve.x.front() > curve.x.back())
      std::ranges::reverse(curve.x), std::ranges::reverse(curve.y);
    return curve;
  }

  Curve saturation_curve(int start, int rows, int regions, int region, int column) const {
    return curve({dimension(start), dimension(regions), dimension(rows)}, region, column);
  }

  PvtTable pvt(CellFluids::Phase phase, int region) const {
    if (phase == water) {
      const Block block{dimension(dims::PvtwStart), dimension(dims::NumPvtwTables)};
      const auto at = [&](int column) { return value(block, region, column); };
      return tangent(at(0), at(1), at(2), at(3), at(4));
    }
    if (phase == oil) {
      const Block block{dimension(dims::PvtoMainStart), dimension(dims::NumPvtoTables),
                        dimension(dims::NumPvtoPressNodes), dimension(dims::NumPvtoCompNodes)};
      const auto at = [&](int column) { return value(block, region, column); };
      if (flags_[items::ConstCo] != 0.0) {
        return tangent(at(0), 1.0 / at(1), at(2), 1.0 / (at(1) * at(3)), at(2) - at(4));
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
  static PvtTable tangent(double pressure, double shrinkage, double growth, double conductivity,
                          double conductivity_growth) {
    const std::vector<double> x{pressure, pressure + 1.0};
    return {{},
            {{Curve{x, {shrinkage, shrinkage * (1.0 + growth)}},
              Curve{x, {conductivity, conductivity * (1.0 + conductivity_growth)}}}}};
  }

  PvtTable branched(const Block& block, int region, bool several, int node_item) const {
    PvtTable table;
    if (several)
      table.nodes = curve({dimension(node_item), block.regions, block.branches}, region, 0).x;
    for (int branch = 0; branch < std::max(std::ssize(table.nodes), 1L); ++branch) {
      table.branches.push_back({curve(block, region, 1, branch), curve(block, region, 2, branch)});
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

struct RockTables {
  Curve water, water_capillary, gas, gas_capillary, oil_in_water, oil_in_gas;
};

class Evaluation {
 public:
  Evaluation(const ResultArrays& init, const ResultArrays& restart, const Case& model)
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
    CellFluids fluids{.dissolved_gas = dissolved_[cell], .vaporised_oil = vaporised_[cell]};
    CellFluids::ByPhase permeability{1.0, 1.0, 1.0};
    fluids.pressure.fill(pressure_[cell]);
    if (!rock_.empty()) apply_rock(cell, permeability, fluids.pressure);

    const auto& [pvt, density] = pvt_[static_cast<int>(pvt_region_[cell]) - 1];
    const CellFluids::ByPhase mass{density[water], density[oil] + dissolved_[cell] * density[gas],
                                   density[gas] + vaporised_[cell] * density[oil]};
    for (const CellFluids::Phase phase : {water, oil, gas}) {
      if (!present_[phase]) continue;
      const auto [shrinkage, conductivity] = phase == gas && tables_.wet_gas()
                                                 ? pvt[phase](vaporised_[cell], pressure_[cell])
                                                 : pvt[phase](pressure_[cell], dissolved_[cell]);
      fluids.shrinkage[phase] = shrinkage;
      fluids.mobility[phase] =
          std::max(permeability[phase] * conductivity / (shrinkage * units::centipoise), 0.0);
      fluids.density[phase] = mass[phase] * shrinkage;
      fluids.pressure[phase] *= units_.pressure.size;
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
    RockTables& rock = rock_.emplace_back();
    const auto load = [&](int start, int rows, int count, Curve& first, Curve& second) {
      first = tables_.saturation_curve(start, rows, count, region, 1);
      second = tables_.saturation_curve(start, rows, count, region, 2);
    };
    if (present_[water])
      load(SwfnTableStart, SwfnNumSatNodes, SwfnNumTables, rock.water, rock.water_capillary);
    if (present_[gas])
      load(SgfnTableStart, SgfnNumSatNodes, SgfnNumTables, rock.gas, rock.gas_capillary);
    if (present_[oil])
      load(SofnTableStart, SofnNumSatNodes, SofnNumTables, rock.oil_in_water, rock.oil_in_gas);
    if (!present_[water] || !present_[gas]) rock.oil_in_gas = rock.oil_in_water;
  }

  void apply_rock(Index cell, CellFluids::ByPhase& permeability,
                  CellFluids::ByPhase& pressure) const {
    const RockTables& rock = rock_[static_cast<int>(rock_region_[cell]) - 1];
    const auto end = [&](EndPoint point) { return end_points_[point][cell]; };
    const double sw = water_[cell];
    const double sg = !present_[gas] ? 0.0 : present_[oil] ? gas_[cell] : 1.0 - sw;
    double connate = 0.0;
    if (present_[water]) {
      const Curve& capillary = rock.water_capillary;
      const bool scaled = !is_filler(end(pcw)) && capillary.y.front() > 0.0;
      permeability[water] = rock.water.permeability(sw, end(swcr), end(swu));
      pressure[water] -= (scaled ? end(pcw) / capillary.y.front() : 1.0) *
                         capillary.scaled(sw, end(swl), end(swu), capillary.x.front());
      connate = is_filler(end(swl)) ? rock.water.x.front() : end(swl);
    }
    if (present_[gas]) {
      permeability[gas] = rock.gas.permeability(sg, end(sgcr), end(sgu));
      pressure[gas] += rock.gas_capillary.scaled(sg, end(sgl), end(sgu), rock.gas.x.front());
    }
    if (!present_[oil]) return;
    // ECLIPSE's default three-phase model: a mean weighted by gas and by mobile water.
    const double so = 1.0 - sw - sg;
    const double gas_weight = sg > 0.0 ? sg / (sg + std::max(sw - connate, 0.0)) : 0.0;
    permeability[oil] =
        std::lerp(rock.oil_in_water.permeability(so, end(sowcr), 1.0 - connate),
                  rock.oil_in_gas.permeability(so, end(sogcr), 1.0 - connate), gas_weight);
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
                                    const Case& model) {
  std::vector<CellFluids> fluids(model.grid.cell_count(), {.mobility = {1.0 / units::centipoise}});
  if (!has_fluid_tables(init)) return fluids;
  const Evaluation evaluate(init, restart, model);
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) fluids[cell] = evaluate(cell);
  return fluids;
}

}  // namespace porograph
