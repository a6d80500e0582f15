#include "engine/water_tracers.hpp"

#include <algorithm>

#include "transport/tracer.hpp"

namespace porograph {

void start_water_tracers(const Case& model, State& state) {
  for (const Tracer& tracer : model.tracers) {
    state.tracer_concentration.emplace_back(tracer.initial_concentration)
        .resize(state.pressure.size());
  }
  WellFlow none;
  none.tracer_produced = none.tracer_injected = std::vector<double>(model.tracers.size());
  for (WellState& well : state.wells) well.rate = well.total = none;
}

void advance_water_tracers(const Wells& wells, const SaturationTransport& transport,
                           std::span<const Phases> before, double duration, State& state) {
  std::vector<std::vector<double>>& concentration = state.tracer_concentration;
  if (concentration.empty()) return;
  const Graph& graph = *wells.graph();
  const std::size_t cell_count = before.size();

  // Whatever the edges do not account for came from outside: from a well or an aquifer.
  std::vector<double> flux(graph.edge_count()), source(graph.node_count());
  std::vector<double> old_water(cell_count), new_water(cell_count);
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    old_water[cell] = std::max(before[cell].water, 0.0);
    new_water[cell] = std::max(state.in_place[cell].water, 0.0);
    source[cell] = (new_water[cell] - old_water[cell]) / duration;
  }
  const std::vector<Phases> rates = transport.rates();
  for (Index e = 0; e < graph.edge_count(); ++e) {
    flux[e] = rates[e].water;
    source[graph.edges()[e].from] += flux[e];
    source[graph.edges()[e].to] -= flux[e];
  }
  std::vector<std::vector<double>> injected(concentration.size(),
                                            std::vector<double>(graph.node_count()));
  for (std::size_t tracer = 0; tracer < concentration.size(); ++tracer) {
    concentration[tracer].resize(graph.node_count());
    for (const Well& well : wells.all()) {
      const std::vector<double>& given = well.settings->tracer_concentration;
      if (well.settings->injector && tracer < given.size())
        injected[tracer][well.node] = given[tracer];
    }
  }
  advance_tracers({graph.edges(), flux, old_water, new_water, source, duration}, injected,
                  concentration);

  for (std::size_t tracer = 0; tracer < concentration.size(); ++tracer) {
    for (std::size_t at = 0; at < state.wells.size(); ++at) {
      WellState& well = state.wells[at];
      const double uptime = well.efficiency * duration;
      well.rate.tracer_produced[tracer] =
          well.rate.produced.water * concentration[tracer][cell_count + at];
      well.rate.tracer_injected[tracer] = well.rate.injected * injected[tracer][cell_count + at];
      well.total.tracer_produced[tracer] += uptime * well.rate.tracer_produced[tracer];
      well.total.tracer_injected[tracer] += uptime * well.rate.tracer_injected[tracer];
    }
    concentration[tracer].resize(cell_count);
  }
}

}  // namespace porograph
