#include "transport/saturation_transport.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/parallel.hpp"
#include "transport/flow_order.hpp"

namespace porograph {
namespace {

constexpr int most_sweeps = 2000;
/// A step is given up after this many visits for each node, and some for a small grid.
constexpr double most_revisits = 100.0;
constexpr double spare_revisits = 1e5;
/// A new order costs about as much as this many visits for each node.
constexpr double reordering_cost = 1.0;

}  // namespace

SaturationTransport::SaturationTransport(const Graph& graph,
                                         std::span<const double> transmissibility,
                                         const SaturationFunctions& functions)
    : graph_(&graph) {
  sweep_.functions = &functions;
  sweep_.capillary = functions.has_capillary_pressure();
  sweep_.transmissibility = transmissibility;
}

void SaturationTransport::reorder(std::span<const double> flux) {
  const Index count = graph_->node_count();
  std::vector<Sweep::Visit>& visits = sweep_.visits;
  std::vector<Index>& place = sweep_.place;
  visits.assign(count + 1, {});
  place.resize(count);
  {
    const FlowOrder order(count, graph_->edges(), flux);
    for (Index at = 0; at < count; ++at) place[visits[at].node = order.node(at)] = at;
  }

  // Count each place's faces, find where its two lists end, and fill them backwards.
  const auto edges = graph_->edges();
  for (const auto [from, to] : edges) {
    ++visits[std::max(place[from], place[to])].first;
    ++visits[std::min(place[from], place[to])].first_later;
  }
  Index end = 0;
  for (Sweep::Visit& visit : visits) {
    sweep_.most_faces = std::max(sweep_.most_faces, visit.first + visit.first_later);
    visit.first = end += visit.first;
    visit.first_later = end += visit.first_later;
  }
  sweep_.faces.resize(2 * edges.size());
  for (Index e = graph_->edge_count() - 1; e >= 0; --e) {
    const auto [from, to] = edges[e];
    const Index reversed = -static_cast<Index>(place[from] > place[to]);
    const Index swap = (from ^ to) & reversed;
    sweep_.faces[--visits[place[from ^ swap]].first_later] = {to ^ swap, e ^ reversed};
    sweep_.faces[--visits[place[to ^ swap]].first] = {from ^ swap, ~e ^ reversed};
  }
}

void SaturationTransport::prepare(const TransportStep& step) {
  sweep_.cell_count = static_cast<Index>(step.cells.size());
  sweep_.duration = step.duration;
  sweep_.flux = step.flux.edges();
  sweep_.buoyancy = step.buoyancy;
  sweep_.nodes.resize(graph_->node_count());
  sweep_.exposure.resize(graph_->node_count());
  sweep_.moved.resize(graph_->edge_count());
  sweep_.waiting.assign(graph_->node_count() / 64 + 1, 0);

  const auto start = [&](std::size_t node, Phases held, const CellFluid& fluid, float saturation,
                         const SaturationValues& values) {
    sweep_.nodes[node] = {held,
                          fluid.shrinkage,
                          fluid.fluidity,
                          values.permeability * fluid.fluidity,
                          fluid.shrinkage,
                          static_cast<float>(fluid.pore_volume),
                          saturation,
                          static_cast<float>(values.capillary_pressure)};
  };
  parallel_ranges(step.cells.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end; ++cell) {
      start(cell, step.in_place[cell], step.cells[cell], step.guess[cell],
            sweep_.functions->at(static_cast<Index>(cell), step.guess[cell]).value);
    }
  });
  for (std::size_t at = 0; at < step.junctions.size(); ++at) {
    const auto& [shrinkage, supply, offtake, fraction] = step.junctions[at];
    start(step.cells.size() + at, {supply, 0.0}, {shrinkage, {1.0, 1.0}, offtake},
          static_cast<float>(fraction), {{fraction, 1.0 - fraction}});
  }
}

bool SaturationTransport::advance(const TransportStep& step, std::span<const Supply> supplies) {
  const bool fresh =
      sweep_.visits.empty() || step.new_pattern || wasted_revisits_ > reordering_cost;
  if (fresh) reorder(step.flux.edges());
  prepare(step);
  for (const Supply& supply : supplies) sweep_.nodes[supply.cell].held.water += supply.water;

  sweep_.solve_all();
  for (Index node = sweep_.cell_count; node < graph_->node_count(); ++node)
    sweep_.mark_waiting(node);
  const double count = graph_->node_count();
  double revisits = 0.0;
  bool converged = false;
  int sweeps = 0;
  for (; sweeps < most_sweeps && !converged && revisits < most_revisits * count + spare_revisits;
       ++sweeps) {
    const Index solved = sweep_.solve_waiting();
    revisits += solved;
    converged = solved == 0;
  }
  if (getenv("TRACE"))
    printf("  transport fresh %d sweeps %d revisits %.3f\n", fresh, sweeps, revisits / count);

  if (fresh) {
    fresh_revisits_ = revisits / count;
    wasted_revisits_ = 0.0;
  }
  // An order also ages by itself: faces that run against it are slower to solve.
  wasted_revisits_ += std::max(revisits / count - fresh_revisits_, 0.0) + 0.04;
  return converged;
}

void SaturationTransport::move(Index edge, Phases amount) {
  sweep_.moved[edge] += amount;
  sweep_.nodes[graph_->edges()[edge].from].held -= amount;
  sweep_.nodes[graph_->edges()[edge].to].held += amount;
}

}  // namespace porograph
