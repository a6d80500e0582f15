#include "model/fingerprint.hpp"

#include <cmath>
#include <numbers>

namespace porograph {
namespace {

/// Sums about the logarithms of values, each with a weight of its own.
class Digest {
 public:
  /// `least` is a size below which differences do not matter.
  void add(double value, double least) {
    phase_ += std::numbers::phi - 1.0;
    if (phase_ >= 1.0) phase_ -= 1.0;
    const double weight = phase_ < 0.5 ? phase_ - 1.0 : phase_;
    sum_ += weight * std::copysign(std::log1p(std::abs(value) / least), value);
  }
  template <class Values>
  Digest& add_all(const Values& values, double least) {
    for (const auto value : values) add(value, least);
    return *this;
  }
  double sum() const { return sum_; }

 private:
  double phase_ = 0.0;
  double sum_ = 0.0;
};

double of_fluids(const Model& model) {
  Digest digest;
  digest.add(model.gravity, 1.0);
  for (const PvtRegion& region : model.pvt) {
    digest.add(region.rock_reference_pressure, 1.0);
    digest.add(region.rock_compressibility, 1e-16);
    digest.add_all(std::array{region.surface_density.water, region.surface_density.oil}, 1.0);
    for (const Liquid* liquid : {&region.water, &region.oil}) {
      for (const auto& [origin, shrinkage, conductivity] : liquid->pieces) {
        digest.add_all(std::array{origin, shrinkage[0], conductivity[0]}, 1e-3);
        digest.add_all(std::array{shrinkage[1] / shrinkage[0], conductivity[1] / conductivity[0]},
                       1e-14);
      }
    }
  }
  return digest.add_all(model.pvt_region, 1.0).sum();
}

double of_curves(const SaturationFunctions& functions) {
  Digest digest;
  for (const SaturationTable& table : functions.tables) {
    for (const auto& [saturation, value] : table.rows()) {
      digest.add_all(std::array{saturation, value.permeability.water, value.permeability.oil},
                     1e-4);
      digest.add(value.capillary_pressure, 1.0);
    }
  }
  for (const auto& [water, oil, capillary] : functions.scaling) {
    for (const CurveScaling* curve : {&water, &oil, &capillary})
      digest.add_all(curve->cell, 1e-2).add(curve->factor + curve->extra_factor, 1e-2);
  }
  return digest.add_all(functions.region, 1.0).sum();
}

double of_aquifers(const std::vector<Aquifer>& aquifers) {
  Digest digest;
  for (const Aquifer& aquifer : aquifers) {
    digest.add_all(std::array{aquifer.datum_depth, aquifer.initial_pressure.value_or(0.0),
                              1.0 * aquifer.id, 1.0 * aquifer.pvt_region},
                   1.0);
    if (const auto* tank = std::get_if<FetkovichAquifer>(&aquifer.model)) {
      digest.add_all(std::array{tank->productivity, tank->capacity}, 1e-20);
    } else {
      const auto& transient = std::get<CarterTracyAquifer>(aquifer.model);
      digest.add_all(std::array{transient.time_constant, transient.influx_constant}, 1e-20)
          .add_all(transient.dimensionless_time, 1e-3)
          .add_all(transient.dimensionless_pressure, 1e-3);
    }
    for (const auto [cell, share] : aquifer.contacts) digest.add((cell + 1.0) * share, 1e-9);
  }
  return digest.sum();
}

}  // namespace

Fingerprint fingerprint(const Model& model) {
  const Grid& grid = model.grid;
  Digest faces, tracers;
  for (const auto [from, to] : grid.faces) faces.add(to - from, 1.0);
  for (const Tracer& tracer : model.tracers)
    tracers.add_all(tracer.name, 1.0).add_all(tracer.initial_concentration, 1e-9);
  return {
      {"cells", grid.cell_count()},
      {"faces", static_cast<double>(grid.faces.size()) + faces.sum()},
      {"pore volumes", Digest().add_all(grid.pore_volume, 1e-9).sum()},
      {"depths", Digest().add_all(grid.depth, 1.0).sum()},
      {"transmissibilities", Digest().add_all(grid.transmissibility, 1e-22).sum()},
      {"fluids", of_fluids(model)},
      {"saturation functions", of_curves(model.saturation_functions)},
      {"aquifers", of_aquifers(model.aquifers)},
      {"tracers", tracers.sum()},
      {"initial state",
       Digest().add_all(model.initial_pressure, 1.0).add_all(model.initial_saturation, 1e-2).sum()},
      {"start date", static_cast<double>(model.start.time_since_epoch().count())},
      {"units", model.units.length.size}};
}

std::string differences(const Fingerprint& a, const Fingerprint& b) {
  constexpr double rounding = 1e-5;
  std::string names;
  for (const auto& [name, value] : a) {
    const auto other = b.find(name);
    if (other == b.end() || std::abs(value - other->second) <= rounding) continue;
    names += (names.empty() ? "" : ", ") + name;
  }
  return names;
}

}  // namespace porograph
