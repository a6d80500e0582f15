#include "physics/equilibrium.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "physics/properties.hpp"

namespace porograph {
namespace {

/// The pressure of one phase against depth.
class Column {
 public:
  /// Passes through `pressure` at `depth`, and covers `top` to `bottom`.
  Column(const Liquid& liquid, double weight, double depth, double pressure, double top,
         double bottom)
      : top_(top), spacing_(std::max(bottom - top, 1.0) / intervals) {
    const auto gradient = [&](double p) { return weight * liquid_at(liquid, p).shrinkage; };
    const auto step = [&](double p, double h) {
      return p + h * gradient(p + 0.5 * h * gradient(p));
    };
    for (int n = 0; n < intervals; ++n) pressure = step(pressure, (top - depth) / intervals);
    for (double& value : pressure_) {
      value = pressure;
      pressure = step(pressure, spacing_);
    }
  }

  double at(double depth) const {
    const double x = (depth - top_) / spacing_;
    const int n = std::clamp(static_cast<int>(x), 0, intervals - 1);
    return std::lerp(pressure_[n], pressure_[n + 1], x - n);
  }

 private:
  static constexpr int intervals = 1000;
  double top_;
  double spacing_;
  std::array<double, intervals + 1> pressure_{};
};

struct Columns {
  Column water;
  Column oil;
};

Columns make_columns(const Equilibrium& region, const PvtRegion& pvt, double gravity, double top,
                     double bottom) {
  const Phases weight = gravity * pvt.surface_density;
  const auto water = [&](double depth, double pressure, double from, double to) {
    return Column(pvt.water, weight.water, depth, pressure, from, to);
  };
  const auto oil = [&](double depth, double pressure, double from, double to) {
    return Column(pvt.oil, weight.oil, depth, pressure, from, to);
  };
  const auto [datum, pressure, contact, entry, slices] = region;
  if (datum > contact) {
    const double at_contact = water(datum, pressure, contact, contact).at(contact);
    return {water(datum, pressure, top, bottom), oil(contact, at_contact + entry, top, bottom)};
  }
  const double at_contact = oil(datum, pressure, contact, contact).at(contact);
  return {water(contact, at_contact - entry, top, bottom), oil(datum, pressure, top, bottom)};
}

/// The capillary pressure curve of one cell.
class CapillaryCurve {
 public:
  CapillaryCurve(SaturationFunctions& functions, Index cell) : functions_(functions), cell_(cell) {
    const auto rows = functions.table(cell).rows();
    const bool scaled = !functions.scaling.empty();
    least = scaled ? functions.scaling[cell].capillary.cell.front() : rows.front().saturation;
    most = scaled ? functions.scaling[cell].capillary.cell.back() : rows.back().saturation;
  }

  double at(double saturation) const {
    return curves_at(functions_, cell_, saturation).value.capillary_pressure;
  }
  bool flat() const { return at(least) == at(most); }

  double saturation_at(double pressure) const {
    if (at(least) <= pressure) return least;
    if (at(most) > pressure) return most;
    double low = least;
    double high = most;
    while (high - low > 1e-12) {
      const double middle = 0.5 * (low + high);
      (at(middle) > pressure ? low : high) = middle;
    }
    return high;
  }

  /// Scales the curve to pass through a point, where it can, and returns the saturation reached.
  double impose(double saturation, double pressure) {
    if (pressure < 0.0) return most;
    saturation = std::max(saturation, least);
    constexpr double least_scalable_pressure = 1.0;
    if (const double own = at(saturation); std::abs(own) > least_scalable_pressure) {
      functions_.scaling[cell_].capillary.factor *= pressure / own;
    }
    return saturation;
  }

  double least;
  double most;

 private:
  SaturationFunctions& functions_;
  Index cell_;
};

void equilibrate_cell(Model& model, const Equilibrium& region, const Columns& columns,
                      const EquilibriumCells& cells, Index cell) {
  CapillaryCurve curve(model.saturation_functions, cell);
  const bool sharp = curve.flat();
  const int slices = std::max(region.slices, 1);
  const auto [top, bottom] = cells.extent[cell];
  double pressure = 0.0;
  double saturation = 0.0;
  for (int slice = 0; slice < slices; ++slice) {
    const double depth = top + (bottom - top) * (slice + 0.5) / slices;
    const double oil = columns.oil.at(depth);
    const double water = columns.water.at(depth);
    double s = depth < region.contact_depth ? curve.least : curve.most;
    if (!sharp) {
      s = cells.imposed_saturation.empty()
              ? curve.saturation_at(oil - water)
              : curve.impose(cells.imposed_saturation[cell], oil - water);
    }
    saturation += s;
    // Where water fills the cell, it is the water that is at rest.
    pressure += s + 1e-6 > curve.most ? water + curve.at(curve.most) : oil;
  }
  model.initial_pressure[cell] = pressure / slices;
  model.initial_saturation[cell] = std::clamp(saturation / slices, 0.0, 1.0);
}

}  // namespace

void equilibrate(Model& model, std::span<const Equilibrium> regions,
                 const EquilibriumCells& cells) {
  const Index count = model.grid.cell_count();
  model.initial_pressure.resize(count);
  model.initial_saturation.resize(count);
  double top = HUGE_VAL;
  double bottom = -HUGE_VAL;
  for (const auto& extent : cells.extent) {
    top = std::min({top, extent[0], extent[1]});
    bottom = std::max({bottom, extent[0], extent[1]});
  }

  const SaturationFunctions& functions = model.saturation_functions;
  const auto region_of = [&](Index cell) { return cells.region.empty() ? 0 : cells.region[cell]; };
  std::vector<std::unique_ptr<Columns>> columns(regions.size());
  for (Index cell = 0; cell < count; ++cell) {
    const int region = region_of(cell);
    if (cell > 0 && functions.scaling.empty() && cells.extent[cell] == cells.extent[cell - 1] &&
        region == region_of(cell - 1) && &functions.table(cell) == &functions.table(cell - 1)) {
      model.initial_pressure[cell] = model.initial_pressure[cell - 1];
      model.initial_saturation[cell] = model.initial_saturation[cell - 1];
      continue;
    }
    if (!columns[region]) {  // A region has the fluids of its first cell.
      columns[region] = std::make_unique<Columns>(
          make_columns(regions[region], model.pvt_of(cell), model.gravity, top, bottom));
    }
    equilibrate_cell(model, regions[region], *columns[region], cells, cell);
  }
}

}  // namespace porograph
