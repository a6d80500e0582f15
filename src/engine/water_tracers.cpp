#include "engine/water_tracers.hpp"

#include <algorithm>

#include "transport/tracer.hpp"

namespace porograph {

void advance_water_tracers(const Graph& graph, const SaturationTransport& transport,
                           const State& in, State& out) {
  std::vector<std::vector<double>>& concentration = out.tracer_concentration;
  concentration = in.tracer_concentration;
  if (concentration.empty()) return;
  const std::size_t cell_count = in.in_place.size();
  const double duration = out.last_step;

  // Whatever the edges do not account for came from outside: from a well or an aquifer.
  std::vector<double> flux(graph.edge_count()), source(graph.node_count());
  std::vector<double> old_water(cell_count), new_water(cell_count);
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    old_water[cell] = std::max(in.in_place[cell].water, 0.0);
    new_water[cell] = std::max(out.in_place[cell].water, 0.0);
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
    for (std::size_t at = 0; at < out.wells.size(); ++at) {
      const WellSettings& well = out.controls->wells[at];
      if (well.injector && tracer < well.tracer_concentration.size())
        injected[tracer][cell_count + at] = well.tracer_concentration[tracer];
    }
  }
  advance_tracers({graph.edges(), flux, old_water, new_water, source, duration}, injected,
                  concentration);

  for (std::size_t tracer = 0; tracer < concentration.size(); ++tracer) {
    for (std::size_t at = 0; at < out.wells.size(); ++at) {
      WellFlow& rate = out.wells[at].rate;
      rate.tracer_produced.resize(concentration.size());
      rate.tracer_injected.resize(concentration.size());
      rate.tracer_produced[tracer] = rate.produced.water * concentration[tracer][cell_count + at];
      rate.tracer_injected[tracer] = rate.injected * injected[tracer][cell_count + at];
    }
    concentration[tracer].resize(cell_count);
  }
}

}  // namespace porograph
