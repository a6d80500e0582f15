#include "connectivity/date.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connectivity/snapshot.hpp"
#include "core/error.hpp"
#include "core/memory.hpp"
#include "report/page.hpp"

namespace porograph {
namespace {

constexpr double negligible_share = 1e-9;

std::vector<ConnectedWell> connected_wells(const Case& model, const FlowSnapshot& flow) {
  std::vector<ConnectedWell> wells;
  for (std::size_t n = 0; n < flow.wells.size(); ++n) {
    wells.push_back({flow.wells[n], static_cast<Index>(n)});
  }
  const auto edges = flow.system.graph->edges();
  for (std::size_t e = model.grid.faces.size(); e < edges.size(); ++e) {
    ConnectedWell& well = wells[edges[e].to - model.grid.cell_count()];
    const double rate = well.injector ? -flow.flux[e] : flow.flux[e];
    well.rate += rate;
    well.crossflow += std::max(-rate, 0.0);
  }
  double largest = 0.0;
  for (const ConnectedWell& well : wells) largest = std::max(largest, well.rate);
  for (ConnectedWell& well : wells) {
    // A producer held at no rate, as history decks do, is as good as stopped.
    if (!well.injector && !well.on_pressure && well.rate <= negligible_share * largest)
      well.open = false;
    for (const Index cell : well.cells) {
      for (const int axis : {0, 1}) {
        well.position[axis] +=
            model.grid.position[cell][axis] / static_cast<double>(well.cells.size());
      }
    }
  }
  return wells;
}

}  // namespace

bool MeasureOptions::wants(std::string_view measure) const {
  return std::ranges::find(measures, measure) != measures.end();
}

void MeasureOptions::validate() const {
  const MeasureOptions all;
  for (const std::string& measure : measures) {
    if (all.wants(measure)) continue;
    throw InputError(
        fmt::format("there is no measure '{}'; choose from hydraulic, tracer and steady", measure));
  }
  if (!(bound >= 1e-10 && bound <= 0.1)) {
    throw InputError(fmt::format("the bound is {}; expected 1e-10 to 0.1", bound));
  }
  tracer.validate();
}

double DateConnectivity::oil_rate(std::size_t injector, std::size_t producer) const {
  const double rate = steady->producers.rate[producer];
  return producers[producer].produced.oil *
         (rate > 0.0 ? steady->rate(injector, producer) / rate : 0.0);
}

double DateConnectivity::oil_per_water(std::size_t injector) const {
  double oil = 0.0;
  for (std::size_t b = 0; b < producers.size(); ++b) oil += oil_rate(injector, b);
  const double water = injectors[injector].water_injected;
  return water > 0.0 ? oil / water : connectivity::undefined;
}

DateConnectivity measure_connectivity(const Case& model, double time, const FlowSnapshot& flow,
                                      const MeasureOptions& options) {
  DateConnectivity result;
  result.date = report::iso_date(model.start, time);
  result.basis = flow.basis;
  connectivity::Wells nodes;
  Index node = model.grid.cell_count();
  for (ConnectedWell& well : connected_wells(model, flow)) {
    if (well.open && !well.cells.empty()) {
      (well.injector ? nodes.injectors : nodes.producers).push_back({node});
      (well.injector ? result.injectors : result.producers).push_back(std::move(well));
    } else if (!well.cells.empty()) {
      result.stopped.push_back(std::move(well));
    }
    ++node;
  }

  const connectivity::FrozenFlow frozen{flow.system.node_count(), flow.system.graph->edges(),
                                        flow.flux, flow.pore_volume, nodes};
  if (options.wants("hydraulic")) {
    result.hydraulic = hydraulic_response(flow.system, nodes, options.bound, options.monitor);
  }
  release_freed_memory(model.grid.cell_count());
  if (options.wants("steady")) result.steady = diagnose(frozen);
  if (options.wants("tracer"))
    result.tracer = tracer_response(frozen, options.tracer, options.monitor);
  return result;
}

DateConnectivity measure_connectivity(const Simulation& simulation, const MeasureOptions& options) {
  options.validate();
  FlowSnapshot flow = snapshot_of(simulation);
  if (options.wants("hydraulic")) flow.system = simulation.last_step().problem.system;
  return measure_connectivity(simulation.model(), simulation.state().time, flow, options);
}

}  // namespace porograph
