#include "transport/saturation_transport.hpp"

#include <algorithm>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"

namespace porograph {
namespace {

constexpr int most_sweeps = 2000;
/// A step is given up after this many visits for each node, and some for a small grid.
constexpr double most_revisits = 100.0;
constexpr double spare_revisits = 1e5;
/// A new order costs about as much as this many visits for each node.
constexpr double reordering_cost = 1.5;

POROGRAPH_KERNEL void start_cells(Sweep& sweep, const TransportStep& step, Index begin, Index end) {
  const FluidFields& fluids = step.fluids;
  for (; begin < end; begin += lane_count) {
    const Mask cells = lanes_from(begin, end);
    const Lanes guess = gather([&](int lane) { return step.guess[cells[lane]]; });
    const SaturationLanes point = sweep.curves.at(cells, guess);
    scatter_fields(
        {point.permeability.water, point.permeability.oil, point.capillary_pressure, guess},
        [&](int lane, Quad values) {
          const Index cell = cells[lane];
          __builtin_prefetch(
              &sweep.nodes[sweep.order.place[std::min(cell + 2 * lane_count, end - 1)]]);
          const FloatPhases shrinkage = fluids.shrinkage[cell];
          const FloatPhases fluidity = fluids.fluidity[cell];
          Sweep::Node& node = sweep.nodes[sweep.order.place[cell]];
          node.held = step.in_place[cell];
          node.shrinkage = node.carried = shrinkage;
          node.fluidity = fluidity;
          node.mobility.water = values[0] * fluidity.water;
          node.mobility.oil = values[1] * fluidity.oil;
          node.volume = static_cast<float>(fluids.pore_volume[cell]);
          node.saturation = values[3];
          node.capillary_pressure = values[2];
        });
  }
}

POROGRAPH_KERNEL void start_links(Sweep& sweep, const TransportStep& step, std::size_t begin,
                                  std::size_t end) {
  const double* flux = step.flux.edges().data();
  const float* buoyancy = step.buoyancy.data();
  const std::size_t face_count = step.buoyancy.size();
  const Index* links = sweep.order.link.data();
  for (std::size_t e = begin; e < end; ++e) {
    __builtin_prefetch(&sweep.links[unflagged(links[std::min(e + 32, end - 1)])]);
    const float scale = sweep.duration * static_cast<float>(1 | (links[e] >> 31));
    const Quad values{static_cast<float>(flux[e]), e < face_count ? buoyancy[e] : 0.0F};
    store(&sweep.links[unflagged(links[e])], scale * values);
  }
}

}  // namespace

SaturationTransport::SaturationTransport(const Graph& graph, const Case& model)
    : graph_(&graph),
      transmissibility_(model.grid.transmissibility),
      capillary_(model.saturation_functions.has_capillary_pressure()),
      sweep_{SaturationCurves(model.saturation_functions, model.grid.cell_count()),
             Dissection(graph, model.grid), model.grid.cell_count()} {}

void SaturationTransport::reorder(const TransportStep& step) {
  sweep_.order = {};  // Its memory serves the search for the new one.
  sweep_.order = SweepOrder(*graph_, sweep_.dissection, step.flux.edges(), step.buoyancy);
  release_freed_memory(sweep_.cell_count);
  at_once([&] { sweep_.nodes.resize(sweep_.order.node.size()); },
          [&] { sweep_.links.resize(sweep_.order.later.size()); });
  if (!capillary_) return;
  sweep_.transmissibility.assign(sweep_.links.size(), 0.0F);
  for (std::size_t face = 0; face < transmissibility_.size(); ++face) {
    sweep_.transmissibility[unflagged(sweep_.order.link[face])] =
        static_cast<float>(transmissibility_[face]);
  }
}

void SaturationTransport::prepare(const TransportStep& step) {
  sweep_.duration = static_cast<float>(duration_ = step.duration);
  sweep_.turn.assign(sweep_.nodes.size(), Sweep::Turn::settled);
  extra_.assign(graph_->edge_count() - transmissibility_.size(), {});
  parallel_ranges(sweep_.cell_count, [&](std::size_t begin, std::size_t end) {
    start_cells(sweep_, step, static_cast<Index>(begin), static_cast<Index>(end));
  });
  parallel_ranges(graph_->edge_count(), [&](std::size_t begin, std::size_t end) {
    start_links(sweep_, step, begin, end);
  });

  const auto start = [](const Junction& junction) -> Sweep::Node {
    const auto& [shrinkage, supply, offtake, fraction] = junction;
    return {{supply, 0.0},
            shrinkage,
            Phases{1.0, 1.0},
            Phases{fraction, 1.0 - fraction},
            shrinkage,
            static_cast<float>(offtake),
            static_cast<float>(fraction)};
  };
  for (std::size_t at = 0; at < step.junctions.size(); ++at) {
    sweep_.nodes[sweep_.order.place[sweep_.cell_count + at]] = start(step.junctions[at]);
  }
  std::fill(sweep_.nodes.begin() + graph_->node_count(), sweep_.nodes.end(), start({}));
}

bool SaturationTransport::converge(bool fresh_order) {
  const double count = graph_->node_count();
  double revisits = sweep_.solve_all();
  bool converged = false;
  for (int sweeps = 0;
       sweeps < most_sweeps && !converged && revisits < most_revisits * count + spare_revisits;
       ++sweeps) {
    const Index solved = sweep_.solve_waiting();
    revisits += solved;
    converged = solved == 0;
  }
  if (fresh_order) {
    fresh_revisits_ = revisits / count;
    wasted_revisits_ = 0.0;
  }
  wasted_revisits_ += std::max(revisits / count - fresh_revisits_, 0.0);
  return converged;
}

// A junction with no offtake must hold nothing: what rounding left goes down its largest outlet.
void SaturationTransport::empty_junctions(std::span<const Junction> junctions) {
  std::vector<Index> outlet(junctions.size(), no_index);
  for (auto e = static_cast<Index>(transmissibility_.size()); e < graph_->edge_count(); ++e) {
    Index& best = outlet[graph_->edges()[e].to - sweep_.cell_count];
    if (best == no_index || moved(e).total() < moved(best).total()) best = e;
  }
  for (std::size_t at = 0; at < junctions.size(); ++at) {
    if (outlet[at] == no_index) continue;
    const Phases left = held(sweep_.cell_count + static_cast<Index>(at));
    const Phases owed{std::min(left.water, 0.0), std::min(left.oil, 0.0)};
    move(outlet[at], -1.0 * (junctions[at].offtake > 0.0 ? owed : left));
  }
}

bool SaturationTransport::advance(const TransportStep& step, std::span<const Supply> supplies) {
  const bool fresh = sweep_.nodes.empty() || step.new_pattern || wasted_revisits_ > reordering_cost;
  if (fresh) reorder(step);
  prepare(step);
  for (const Supply& supply : supplies)
    sweep_.nodes[sweep_.order.place[supply.cell]].held.water += supply.water;
  if (!converge(fresh)) return false;
  empty_junctions(step.junctions);
  return true;
}

Phases SaturationTransport::moved(Index edge) const {
  const Index link = sweep_.order.link[edge];
  const Phases amount = (1 | (link >> 31)) * Phases(sweep_.links[unflagged(link)].moved);
  return edge < std::ssize(transmissibility_) ? amount
                                              : amount + extra_[edge - transmissibility_.size()];
}

std::vector<Phases> SaturationTransport::rates() const {
  std::vector<Phases> rates(graph_->edge_count());
  const double frequency = 1.0 / duration_;
  parallel_each(graph_->edge_count(), [&](Index edge) { rates[edge] = frequency * moved(edge); });
  return rates;
}

void SaturationTransport::move(Index edge, Phases amount) {
  extra_[edge - transmissibility_.size()] += amount;
  sweep_.nodes[sweep_.order.place[graph_->edges()[edge].from]].held -= amount;
  sweep_.nodes[sweep_.order.place[graph_->edges()[edge].to]].held += amount;
}

}  // namespace porograph
