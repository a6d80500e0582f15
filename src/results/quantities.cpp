#include "results/quantities.hpp"

#include "results/headers.hpp"

#include "core/parallel.hpp"

namespace porograph {
namespace {

using Unit = SummaryUnits::Unit;
using Measure = std::function<double(const WellFlow&)>;

double ratio(double part, double whole) {
  return whole > 0.0 ? part / whole : 0.0;
}

double element(const std::vector<double>& values, std::size_t at) {
  return at < values.size() ? values[at] : 0.0;
}

/// OP, WI and the like. There is no gas, and oil is never injected.
Measure measure_of(std::string_view code) {
  if (code == "OP") return [](const WellFlow& f) { return f.produced.oil; };
  if (code == "WP") return [](const WellFlow& f) { return f.produced.water; };
  if (code == "LP") return [](const WellFlow& f) { return f.produced.total(); };
  if (code == "VP") return [](const WellFlow& f) { return f.reservoir_produced; };
  if (code == "WI") return [](const WellFlow& f) { return f.injected; };
  if (code == "VI") return [](const WellFlow& f) { return f.reservoir_injected; };
  if (code == "GP" || code == "GI" || code == "OI") return [](const WellFlow&) { return 0.0; };
  return {};
}

Quantity<Flows> rate_or_total(const Measure& measure, const Unit& volume, bool total,
                              bool observed) {
  const Unit unit = total ? volume : volume.per_day();
  const auto member = observed ? (total ? &Flows::observed_total : &Flows::observed_rate)
                               : (total ? &Flows::total : &Flows::rate);
  return {unit.label, [measure, member, size = unit.size](const Flows& f) {
            return measure(f.*member) / size;
          }};
}

std::optional<Quantity<Flows>> tracer_quantity(std::string_view name, const Case& model) {
  const auto tracer = std::ranges::find(model.tracers, name.substr(3), &Tracer::name);
  const std::size_t at = tracer - model.tracers.begin();
  const bool produced = name[1] == 'P';
  if (tracer == model.tracers.end() || (!produced && name[1] != 'I')) return {};
  const Measure measure = [=](const WellFlow& f) {
    return element(produced ? f.tracer_produced : f.tracer_injected, at);
  };
  if (name[2] == 'R' || name[2] == 'T') {
    return rate_or_total(measure, SummaryUnits(model.units).liquid, name[2] == 'T', false);
  }
  if (name[2] != 'C') return {};
  return Quantity<Flows>{"", [=](const Flows& f) {
                           return ratio(measure(f.rate),
                                        produced ? f.rate.produced.water : f.rate.injected);
                         }};
}

/// `Contents::add` as a vector loop, for cells of one rock.
POROGRAPH_KERNEL Contents contents_of(const Model& model, const State& state, std::size_t begin,
                                      std::size_t end) {
  const Rock rock = model.pvt.front();
  const double *reference = model.grid.pore_volume.data(), *pressure = state.pressure.data();
  const double* saturation = state.saturation.data();
  const Phases* held = state.in_place.data();
  double water = 0.0, oil = 0.0, pores = 0.0, wet = 0.0, by_volume = 0.0, by_oil = 0.0;
#pragma omp simd reduction(+ : water, oil, pores, wet, by_volume, by_oil)
  for (std::size_t cell = begin; cell < end; ++cell) {
    const double volume = reference[cell] * pore_expansion(rock, pressure[cell]);
    water += held[cell].water;
    oil += held[cell].oil;
    pores += volume;
    wet += volume * saturation[cell];
    by_volume += volume * pressure[cell];
    by_oil += (volume - volume * saturation[cell]) * pressure[cell];
  }
  return {{water, oil}, pores, wet, by_volume, by_oil};
}

}  // namespace

Contents field_contents(const Model& model, const State& state) {
  return parallel_sum(state.pressure.size(), [&](std::size_t begin, std::size_t end) {
    if (model.pvt_region.empty()) return contents_of(model, state, begin, end);
    Contents part;
    for (std::size_t cell = begin; cell < end; ++cell)
      part.add(model, state, static_cast<Index>(cell));
    return part;
  });
}

SummaryUnits::SummaryUnits(const UnitSystem& units) {
  const bool field = unit_code(units) == 2;
  liquid = {field ? "STB" : "SM3", units.surface_volume.size};
  gas = {field ? "MSCF" : "SM3", 1.0};
  reservoir = {field ? "RB" : "RM3", units.reservoir_volume.size};
  pressure = {field ? "PSIA" : "BARSA", units.pressure.size};
}

std::optional<Quantity<Flows>> flow_quantity(std::string_view name, const Case& model) {
  if (name.size() > 3 && name[0] == 'T') return tracer_quantity(name, model);
  const SummaryUnits units(model.units);
  const bool observed = name.size() == 4 && name[3] == 'H';
  if (name.size() != 3 && !observed) return {};
  name = name.substr(0, 3);
  if (name == "WCT") {
    return Quantity<Flows>{"", [observed](const Flows& f) {
                             const Phases produced = (observed ? f.observed_rate : f.rate).produced;
                             return ratio(produced.water, produced.total());
                           }};
  }
  if (observed && (name[0] == 'G' || name[0] == 'V')) return {};
  if (name == "GOR" || name == "GLR" || name == "WGR") {
    const std::string unit = name == "WGR" ? units.liquid.label + "/" + units.gas.label
                                           : units.gas.label + "/" + units.liquid.label;
    return Quantity<Flows>{unit, [](const Flows&) { return 0.0; }};
  }
  const Measure measure = measure_of(name.substr(0, 2));
  if (!measure || (name[2] != 'R' && name[2] != 'T')) return {};
  const Unit& volume = name[0] == 'V' ? units.reservoir : name[0] == 'G' ? units.gas : units.liquid;
  return rate_or_total(measure, volume, name[2] == 'T', observed);
}

std::optional<Quantity<Contents>> content_quantity(std::string_view name, const Case& model) {
  const SummaryUnits units(model.units);
  const auto in = [](const Unit& unit, double (*value)(const Contents&)) {
    return Quantity<Contents>{
        unit.label, [value, size = unit.size](const Contents& c) { return value(c) / size; }};
  };
  using C = const Contents&;
  if (name == "PRP")
    return in(units.pressure, [](C c) { return ratio(c.pressure_by_volume, c.pore_volume); });
  if (name == "PR" || name == "PRH") {
    return in(units.pressure, [](C c) {
      const double oil = c.pore_volume - c.water_volume;
      return oil > 1e-10 * c.pore_volume ? c.pressure_by_oil / oil
                                         : ratio(c.pressure_by_volume, c.pore_volume);
    });
  }
  if (name == "OIP" || name == "OIPL") return in(units.liquid, [](C c) { return c.in_place.oil; });
  if (name == "WIP") return in(units.liquid, [](C c) { return c.in_place.water; });
  if (name == "OIPG") return in(units.liquid, [](C) { return 0.0; });
  if (name == "GIP" || name == "GIPL" || name == "GIPG")
    return in(units.gas, [](C) { return 0.0; });
  if (name == "RPV") return in(units.reservoir, [](C c) { return c.pore_volume; });
  if (name == "WPV") return in(units.reservoir, [](C c) { return c.water_volume; });
  if (name == "OPV" || name == "HPV")
    return in(units.reservoir, [](C c) { return c.pore_volume - c.water_volume; });
  if (name == "WSAT" || name == "SWAT")
    return in({}, [](C c) { return ratio(c.water_volume, c.pore_volume); });
  if (name == "OSAT" || name == "SOIL") {
    return in({}, [](C c) { return ratio(c.pore_volume - c.water_volume, c.pore_volume); });
  }
  if (name == "GSAT" || name == "SGAS") return in({}, [](C) { return 0.0; });
  if (name == "OE")
    return in({}, [](C c) { return ratio(c.initial_oil - c.in_place.oil, c.initial_oil); });
  return {};
}

}  // namespace porograph
