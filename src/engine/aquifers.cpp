#include "engine/aquifers.hpp"

#include <algorithm>
#include <cmath>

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
  return pvt.surface_density.water * pvt.water.at(pressure).shrinkage;
}

double equilibrium_pressure(const Case& model, const Aquifer& aquifer) {
  double sum = 0.0;
  for (const auto [cell, share] : aquifer.contacts) {
    const double pressure = model.initial_pressure[cell] -
                            model.saturation_functions.at(cell, model.initial_saturation[cell])
                                .value.capillary_pressure;
    sum += share * (pressure - water_density(model.pvt_of(cell), pressure) * model.gravity *
                                   (model.grid.depth[cell] - aquifer.datum_depth));
  }
  return sum;
}

}  // namespace

Aquifers::Aquifers(const Case& model) : model_(&model) {
  for (const Aquifer& aquifer : model.aquifers) {
    const double pressure = aquifer.initial_pressure.value_or(equilibrium_pressure(model, aquifer));
    tanks_.push_back({pressure, water_density(model.pvt[aquifer.pvt_region], pressure)});
    for (const Aquifer::Contact& contact : aquifer.contacts)
      supplies_.push_back({contact.cell, 0.0});
  }
}

std::vector<AquiferState> Aquifers::initial_states() const {
  std::vector<AquiferState> states;
  states.reserve(tanks_.size());
  for (const Tank& tank : tanks_) states.push_back({.pressure = tank.initial_pressure});
  return states;
}

void Aquifers::assemble(const State& state, double duration, std::span<const CellFlow> flows,
                        PressureSystem& system) {
  inflows_.clear();
  for (std::size_t at = 0; at < tanks_.size(); ++at) {
    const Aquifer& aquifer = model_->aquifers[at];
    const Response response = std::visit(
        [&](const auto& kind) {
          return respond(kind, state.aquifers[at].total, state.time, duration);
        },
        aquifer.model);
    for (const auto [cell, share] : aquifer.contacts) {
      const double head =
          tanks_[at].density * model_->gravity * (model_->grid.depth[cell] - aquifer.datum_depth);
      Inflow inflow{
          share * response.productivity,
          tanks_[at].initial_pressure - response.depletion + head + flows[cell].capillary_pressure};
      // A cell cannot lose more water to the aquifer than it holds, and keeps a trace.
      const double loss = inflow.conductance * (system.datum[cell] - inflow.pressure) * duration;
      const Phases held = state.in_place[cell];
      const double spare = 0.5 * std::max(held.water - 1e-3 * held.total(), 0.0);
      if (loss > spare) inflow.conductance *= spare / loss;
      const double conductance = inflow.conductance / flows[cell].shrinkage.water;
      system.storage[cell] += conductance;
      system.source[cell] += conductance * (inflow.pressure - system.datum[cell]);
      inflows_.push_back(inflow);
    }
  }
}

std::span<const SaturationTransport::Supply> Aquifers::supplies(const PressureSystem& system,
                                                                const BalancedFlux& flux,
                                                                double duration) {
  for (std::size_t at = 0; at < supplies_.size(); ++at) {
    const Index cell = supplies_[at].cell;
    const double balanced_pressure =
        system.datum[cell] + flux.stored()[cell] / system.storage[cell];
    supplies_[at].water =
        duration * inflows_[at].conductance * (inflows_[at].pressure - balanced_pressure);
  }
  return supplies_;
}

double Aquifers::finish(double duration, State& state) {
  double returned = 0.0;
  auto supply = supplies_.begin();
  for (std::size_t at = 0; at < tanks_.size(); ++at) {
    const Aquifer& aquifer = model_->aquifers[at];
    double given = 0.0;
    for (const Aquifer::Contact& contact : aquifer.contacts) {
      double& water = state.in_place[contact.cell].water;
      const double shortfall = std::clamp(-water, 0.0, std::max(-supply->water, 0.0));
      water += shortfall;
      returned += shortfall;
      given += supply++->water += shortfall;
    }
    AquiferState& result = state.aquifers[at];
    result.rate = given / duration;
    result.total += given;
    if (const auto* tank = std::get_if<FetkovichAquifer>(&aquifer.model)) {
      result.pressure = tanks_[at].initial_pressure - result.total / tank->capacity;
    }
  }
  return returned;
}

}  // namespace porograph
