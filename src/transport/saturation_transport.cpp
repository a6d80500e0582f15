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
/// A new order costs about as much as this many second visits for each node.
constexpr double reordering_cost = 1.5;

POROGRAPH_KERNEL void start_cells(Sweep& sweep, const TransportStep& step, Index begin, Index end) {
  const Phases* in_place = step.in_place.data();
  const Phases* shrinkage = step.fluids.shrinkage.data();
  const FloatPhases* fluidity = step.fluids.fluidity.data();
  const double* pore_volume = step.fluids.pore_volume.data();
  const float* guess = step.guess.data();
  const Index* place = sweep.order.place.data();
  Sweep::Node* nodes = sweep.nodes.data();
  for (Index cell = begin; cell < end; ++cell) {
    __builtin_prefetch(nodes + place[std::min(cell + 16, end - 1)]);
    const Quad point = sweep.curves.at(cell, guess[cell]);
    const Quad fluid = fluid_fields(shrinkage[cell], fluidity[cell]);

    const Quad volume{static_cast<float>(pore_volume[cell])};
    Sweep::Node& node = nodes[place[cell]];
    node.held = in_place[cell];
    store(&node.shrinkage, fluid);
    store(&node.mobility, mobility_fields(fluid, point));
    store(&node.volume, __builtin_shufflevector(volume, point, 0, 4, 7, 1));
  }
}

POROGRAPH_KERNEL void start_links(Sweep& sweep, const TransportStep& step, std::size_t begin,
                                  std::size_t end) {
  const double* flux = step.flux.edges().data();
  const float* buoyancy = step.buoyancy.data();
  const Index* link = sweep.order.link.data();
  const float duration = sweep.duration;
  Sweep::Link* links = sweep.links.data();
  const std::size_t last_face = std::min(end, step.buoyancy.size());
  std::size_t e = begin;
  for (; e + 4 * lane_count <= last_face; e += lane_count) {
    const Lanes scale = load<Mask>(link + e) < 0 ? all_lanes(-duration) : all_lanes(duration);
    scatter_fields({scale * gather_rounded([&](int lane) { return flux[e + lane]; }),
                    scale * load<Lanes>(buoyancy + e)},
                   [&](int lane, Quad values) {
                     __builtin_prefetch(links + unflagged(link[e + 3 * lane_count + lane]));
                     store(links + unflagged(link[e + lane]), values);
                   });
  }
  for (; e < end; ++e) {
    const Quad values{static_cast<float>(flux[e]), e < last_face ? buoyancy[e] : 0.0F};
    store(links + unflagged(link[e]), (link[e] < 0 ? -duration : duration) * values);
  }
}

POROGRAPH_KERNEL void collect_cells(const Sweep& sweep, const Phases* shrinkage, Index begin,
                                    Index end, Phases* held, double* saturation) {
  const Index* place = sweep.order.place.data();
  for (Index cell = begin; cell < end; ++cell) {
    __builtin_prefetch(&sweep.nodes[place[std::min(cell + 24, sweep.cell_count - 1)]]);
    const Sweep::Node& node = sweep.nodes[place[cell]];
    held[cell] = node.held;
    // What is left in a cell far smaller than its throughput is mostly rounding. A sign marks
    // those.
    saturation[cell] = std::copysign(node.saturation, 0.01F * node.volume - node.slack);
  }
#pragma omp simd
  for (Index cell = begin; cell < end; ++cell) {
    const double water = held[cell].water * shrinkage[cell].oil;
    const double total = water + held[cell].oil * shrinkage[cell].water;
    const double share = water / total;
    const bool trusted = (std::copysign(1.0, saturation[cell]) > 0.0) & (total > 0.0);
    saturation[cell] = !trusted      ? std::abs(saturation[cell])
                       : share < 0.0 ? 0.0
                       : share > 1.0 ? 1.0
                                     : share;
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
  sweep_.overshot = false;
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

// Amounts far larger than the final ones have come and gone, and left their rounding.
void SaturationTransport::recount(const TransportStep& step, std::span<const Supply> supplies) {
  const auto held = [&](Index node) -> Phases& {
    return sweep_.nodes[sweep_.order.place[node]].held;
  };
  for (Index node = 0; node < graph_->node_count(); ++node) {
    const Index junction = node - sweep_.cell_count;
    held(node) =
        junction < 0 ? step.in_place[node] : Phases{step.junctions[junction].water_supply, 0.0};
  }
  add_supplies(supplies);
  for (Index e = 0; e < graph_->edge_count(); ++e) {
    held(graph_->edges()[e].from) -= moved(e);
    held(graph_->edges()[e].to) += moved(e);
  }
}

void SaturationTransport::add_supplies(std::span<const Supply> supplies) {
  for (const Supply& supply : supplies)
    sweep_.nodes[sweep_.order.place[supply.cell]].held.water += supply.water;
}

bool SaturationTransport::advance(const TransportStep& step, std::span<const Supply> supplies) {
  const bool fresh = sweep_.nodes.empty() || step.new_pattern || wasted_revisits_ > reordering_cost;
  if (fresh) reorder(step);
  prepare(step);
  add_supplies(supplies);
  if (!converge(fresh)) return false;
  if (sweep_.overshot) recount(step, supplies);
  empty_junctions(step.junctions);
  return true;
}

void SaturationTransport::collect(const FluidFields& fluids, Index begin, Index end,
                                  std::span<Phases> held, std::span<double> saturation) const {
  collect_cells(sweep_, fluids.shrinkage.data(), begin, end, held.data(), saturation.data());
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
