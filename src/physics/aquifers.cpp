#include "physics/aquifers.hpp"

#include <algorithm>
#include <cmath>

#include "physics/properties.hpp"

namespace porograph {
namespace {

/// The productivity J over a step, and how far the aquifer's pressure has fallen.
struct Response {
  double productivity;
  double depletion;
};

Response respond(const FetkovichAquifer& aquifer, double total, double /*time*/, double duration) {
  const double decay = duration * aquifer.productivity / aquifer.capacity;
  const double average = decay > 0.0 ? -std::expm1(-decay) / decay : 1.0;
  return {average * aquifer.productivity, total / aquifer.capacity};
}

Response respond(const CarterTracyAquifer& aquifer, double total, double time, double duration) {
  const std::vector<double>& times = aquifer.dimensionless_time;
  const std::vector<double>& pressures = aquifer.dimensionless_pressure;
  const double end = (time + duration) / aquifer.time_constant;
  const auto row = std::upper_bound(times.begin() + 1, times.end() - 1, end) - times.begin();
  const double slope = (pressures[row] - pressures[row - 1]) / (times[row] - times[row - 1]);
  const double pressure = pressures[row - 1] + slope * (end - times[row - 1]);
  return {aquifer.influx_constant / (aquifer.time_constant * pressure - time * slope),
          total * slope / aquifer.influx_constant};
}

double water_density(const PvtRegion& pvt, double pressure) {
  return pvt.surface_density.water * liquid_at(pvt.water, pressure).shrinkage;
}

double equilibrium_pressure(const Model& model, const Aquifer& aquifer) {
  double sum = 0.0;
  for (const auto [cell, share] : aquifer.contacts) {
    const double pressure =
        model.initial_pressure[cell] -
        curves_at(model.saturation_functions, cell, model.initial_saturation[cell])
            .value.capillary_pressure;
    sum += share * (pressure - water_density(model.pvt_of(cell), pressure) * model.gravity *
                                   (model.grid.depth[cell] - aquifer.datum_depth));
  }
  return sum;
}

}  // namespace

std::vector<AquiferInflow> aquifer_inflows(const Model& model, const State& state,
                                           double duration) {
  std::vector<AquiferInflow> inflows;
  for (std::size_t at = 0; at < model.aquifers.size(); ++at) {
    const Aquifer& aquifer = model.aquifers[at];
    const AquiferState& now = state.aquifers[at];
    const Response response =
        std::visit([&](const auto& kind) { return respond(kind, now.total, state.time, duration); },
                   aquifer.model);
    const double weight =
        water_density(model.pvt[aquifer.pvt_region], now.initial_pressure) * model.gravity;
    for (const auto [cell, share] : aquifer.contacts) {
      const double head = weight * (model.grid.depth[cell] - aquifer.datum_depth);
      const Phases held = state.in_place[cell];
      const double spare = 0.5 * std::max(held.water - 1e-3 * held.total(), 0.0);
      inflows.push_back({cell, share * response.productivity,
                         now.initial_pressure - response.depletion + head, spare / duration});
    }
  }
  return inflows;
}

AquiferState initial_state(const Model& model, const Aquifer& aquifer) {
  const double pressure = aquifer.initial_pressure.value_or(equilibrium_pressure(model, aquifer));
  return {pressure, pressure};
}

AquiferState drained(const Aquifer& aquifer, AquiferState state, double given, double duration) {
  state.rate = given / duration;
  state.total += given;
  if (const auto* tank = std::get_if<FetkovichAquifer>(&aquifer.model))
    state.pressure = state.initial_pressure - state.total / tank->capacity;
  return state;
}

}  // namespace porograph
