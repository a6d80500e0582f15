#include "transport/saturation_transport.hpp"

#include <algorithm>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "core/vectors.hpp"

namespace porograph {
namespace {

/// A small grid may take this many visits beyond those that the settings allow for each node.
constexpr double spare_revisits = 1e5;
/// A new order costs about as much as this many second visits for each node.
constexpr double reordering_cost = 1.5;

POROGRAPH_KERNEL void start_cells(Sweep& sweep, const TransportStep& step, Index begin, Index end) {
  const Phases* in_place = sweep.cell_start.data();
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

SaturationTransport::SaturationTransport(const Graph& graph, const Model& model)
    : graph_(&graph),
      model_(&model),
      capillary_(model.saturation_functions.has_capillary_pressure()),
      sweep_{SaturationCurves(model.saturation_functions, model.grid.cell_count()),
             Dissection(graph, model.grid), model.grid.cell_count()} {}

void SaturationTransport::lay_out() {
  const Grid& grid = model_->grid;
  const auto faces = static_cast<Index>(grid.faces.size());
  Field<char> sloping(faces);
  parallel_each(faces, [&](Index face) {
    const auto [from, to] = grid.faces[face];
    sloping[face] = fall_between(model_->gravity, grid.depth[to] - grid.depth[from]) != 0.0;
  });
  sweep_.order = SweepOrder(*graph_, sweep_.dissection, *memory_.levels, sloping);
  laid_out_ = memory_.levels;
  release_freed_memory(sweep_.cell_count);
  sweep_.links.assign(sweep_.order.later.size(), {});
  if (!capillary_) return;
  sweep_.transmissibility.assign(sweep_.links.size(), 0.0F);
  for (Index face = 0; face < faces; ++face) {
    sweep_.transmissibility[unflagged(sweep_.order.link[face])] =
        static_cast<float>(grid.transmissibility[face]);
  }
}

void SaturationTransport::prepare(const TransportStep& step) {
  sweep_.duration = static_cast<float>(duration_ = step.duration);
  sweep_.nodes.resize(sweep_.order.node.size());
  sweep_.turn.assign(sweep_.nodes.size(), Sweep::Turn::settled);
  extra_.assign(graph_->edge_count() - model_->grid.faces.size(), {});

  supplies_.assign(step.supplies.begin(), step.supplies.end());
  if (!supplies_.empty()) copy(step.in_place, supplied_);
  for (const Supply& supply : supplies_) supplied_[supply.cell].water += supply.water;
  sweep_.cell_start = supplies_.empty() ? step.in_place : supplied_;
  sweep_.junction_start.assign(step.junctions.size() + 1, {});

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
    sweep_.junction_start[at].water = step.junctions[at].water_supply;
    sweep_.nodes[sweep_.order.place[sweep_.cell_count + at]] = start(step.junctions[at]);
  }
  std::fill(sweep_.nodes.begin() + graph_->node_count(), sweep_.nodes.end(), start({}));
}

bool SaturationTransport::converge(bool fresh_order) {
  const double count = graph_->node_count();
  double revisits = sweep_.solve_all();
  bool converged = false;
  const double most_revisits = sweep_.settings.most_revisits * count + spare_revisits;
  for (int sweeps = 0;
       sweeps < sweep_.settings.most_sweeps && !converged && revisits < most_revisits; ++sweeps) {
    const Index solved = sweep_.solve_waiting();
    revisits += solved;
    converged = solved == 0;
  }
  if (fresh_order) {
    memory_.fresh_revisits = revisits / count;
    memory_.wasted_revisits = 0.0;
  }
  memory_.wasted_revisits += std::max(revisits / count - memory_.fresh_revisits, 0.0);
  return converged;
}

// A junction with no offtake must hold nothing: what rounding left goes down its largest outlet.
void SaturationTransport::empty_junctions(std::span<const Junction> junctions) {
  std::vector<Index> outlet(junctions.size(), no_index);
  for (auto e = static_cast<Index>(model_->grid.faces.size()); e < graph_->edge_count(); ++e) {
    Index& best = outlet[graph_->edges()[e].to - sweep_.cell_count];
    if (best == no_index || moved(e).total() < moved(best).total()) best = e;
  }
  for (std::size_t at = 0; at < junctions.size(); ++at) {
    if (outlet[at] == no_index) continue;
    const Phases left = held(sweep_.cell_count + static_cast<Index>(at));
    const Phases owed{std::min(left.water, 0.0), std::min(left.oil, 0.0)};
    move({outlet[at], -1.0 * (junctions[at].offtake > 0.0 ? owed : left)});
  }
}

bool SaturationTransport::advance(const TransportStep& step, const Settings& settings) {
  const bool fresh =
      !memory_.levels || step.new_pattern || memory_.wasted_revisits > reordering_cost;
  if (fresh || laid_out_ != memory_.levels) {
    // Their memory serves the search for the new order.
    release_nodes();
    sweep_.order = {};
    laid_out_ = nullptr;
  }
  if (fresh) {
    memory_.levels = std::make_shared<const LargeVector<Index>>(
        flow_levels(*graph_, sweep_.dissection, step.flux.edges()));
  }
  if (!laid_out_) lay_out();
  sweep_.settings = settings;
  prepare(step);
  if (!converge(fresh)) return false;
  empty_junctions(step.junctions);
  return true;
}

void SaturationTransport::settle(std::span<const Transfer> transfers) {
  for (const Transfer& transfer : transfers) move(transfer);
  for (Supply& supply : supplies_) {
    double& water = holding(supply.cell).water;
    const double returned = std::clamp(-water, 0.0, std::max(-supply.water, 0.0));
    water += returned;
    supply.water += returned;
  }
}

void SaturationTransport::collect(const FluidFields& fluids, Index begin, Index end,
                                  std::span<Phases> held, std::span<double> saturation) const {
  collect_cells(sweep_, fluids.shrinkage.data(), begin, end, held.data(), saturation.data());
}

Phases SaturationTransport::moved(Index edge) const {
  const Index link = sweep_.order.link[edge];
  const Phases amount = (1 | (link >> 31)) * Phases(sweep_.links[unflagged(link)].moved);
  const Index perforation = edge - static_cast<Index>(model_->grid.faces.size());
  return perforation < 0 ? amount : amount + extra_[perforation];
}

std::vector<Phases> SaturationTransport::rates() const {
  std::vector<Phases> rates(graph_->edge_count());
  if (duration_ == 0.0) return rates;
  const double frequency = 1.0 / duration_;
  parallel_each(graph_->edge_count(), [&](Index edge) { rates[edge] = frequency * moved(edge); });
  return rates;
}

void SaturationTransport::move(const Transfer& transfer) {
  const auto& [edge, amount] = transfer;
  extra_[edge - model_->grid.faces.size()] += amount;
  holding(graph_->edges()[edge].from) -= amount;
  holding(graph_->edges()[edge].to) += amount;
}

}  // namespace porograph
