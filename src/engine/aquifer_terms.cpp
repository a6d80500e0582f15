#include "engine/aquifer_terms.hpp"

namespace porograph {

std::vector<AquiferTerm> aquifer_terms(const CellFlows& cells, const State& state,
                                       double duration) {
  std::vector<AquiferTerm> terms;
  for (AquiferInflow inflow : aquifer_inflows(cells.model, state, duration)) {
    const CellFlow cell = cells[inflow.cell];
    inflow.pressure += cell.capillary_pressure;
    const double outflow = -inflow.rate(cells.pressure[inflow.cell]);
    if (outflow > inflow.most_outflow) inflow.conductance *= inflow.most_outflow / outflow;
    terms.push_back({inflow, cell.shrinkage.water});
  }
  return terms;
}

std::vector<Supply> aquifer_supplies(std::span<const AquiferTerm> terms,
                                     const PressureSystem& system, const BalancedFlux& flux,
                                     double duration) {
  std::vector<Supply> supplies;
  supplies.reserve(terms.size());
  for (const AquiferTerm& term : terms) {
    const Index cell = term.inflow.cell;
    const double balanced_pressure =
        system.datum[cell] + flux.stored()[cell] / system.storage[cell];
    supplies.push_back({cell, duration * term.inflow.rate(balanced_pressure)});
  }
  return supplies;
}

std::vector<AquiferState> aquifers_after(const Model& model, const State& state,
                                         std::span<const Supply> supplies, double duration) {
  std::vector<AquiferState> aquifers;
  for (const Aquifer& aquifer : model.aquifers) {
    double given = 0.0;
    for (const Supply& supply : supplies.first(aquifer.contacts.size())) given += supply.water;
    supplies = supplies.subspan(aquifer.contacts.size());
    aquifers.push_back(drained(aquifer, state.aquifers[aquifers.size()], given, duration));
  }
  return aquifers;
}

}  // namespace porograph
