#include "numerics/certificate/balancer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"

// The tree's edges, with every edge to a fixed pressure, make a matrix that Gaussian elimination
// factors from the leaves up with no fill. Its solution is the balancing flow's potential.
namespace porograph {
namespace {

POROGRAPH_KERNEL std::size_t count_zeros(std::span<const double> values) {
  std::size_t count = 0;
  for (const double value : values) count += static_cast<std::size_t>(value == 0.0);
  return count;
}

void require_balanced_sources(const PressureSystem& system, const SpanningForest& forest,
                              std::span<const Index> floating_roots) {
  std::vector<double> net(forest.size()), gross(forest.size());
  for (Index place = forest.size() - 1; place >= 0; --place) {
    net[place] += system.source[forest.node[place]];
    gross[place] += std::abs(system.source[forest.node[place]]);
    if (place < forest.root_count) continue;
    net[forest.parent[place]] += net[place];
    gross[forest.parent[place]] += gross[place];
  }
  for (const Index root : floating_roots) {
    const Index place = forest.place[root];
    if (std::abs(net[place]) <= 1e-12 * gross[place]) continue;
    throw InputError(
        fmt::format("the compartment that holds node {} has no fixed pressure, and its sources sum "
                    "to {:g}; fix one of its nodes, or make them sum to zero",
                    root, net[place]));
  }
}

}  // namespace

void Balancer::rebuild(const PressureSystem& system) {
  fixed_ = system.fixed;
  forest_ = maximum_spanning_forest(*system.graph, system.conductance, fixed_);
  anchors_.clear();
  closed_edges_.clear();
  const auto edges = system.graph->edges();
  for (Index e = 0; e < system.edge_count(); ++e) {
    const Index from = forest_.place[edges[e].from];
    const Index to = forest_.place[edges[e].to];
    if (system.conductance[e] == 0.0) {
      closed_edges_.push_back(e);
    } else if ((from == no_index) != (to == no_index)) {
      anchors_.push_back(to == no_index ? Anchor{from, e, 1.0} : Anchor{to, e, -1.0});
    }
  }
  std::ranges::stable_sort(anchors_, {}, &Anchor::place);
  for (auto* values : {&share_, &grounding_, &resistance_, &carried_}) {
    values->assign(forest_.size(), 0.0);
  }
  factor(system);
}

bool Balancer::still_spans(const PressureSystem& system) const {
  const std::size_t zeros =
      parallel_sum(system.edge_count(), [&](std::size_t begin, std::size_t end) {
        return count_zeros(std::span(system.conductance).subspan(begin, end - begin));
      });
  return std::ssize(forest_.place) == system.node_count() && fixed_ == system.fixed &&
         zeros == closed_edges_.size() &&
         std::ranges::all_of(closed_edges_, [&](Index e) { return system.conductance[e] == 0.0; });
}

bool Balancer::update(const PressureSystem& system) {
  const bool kept = still_spans(system);
  kept ? factor(system) : rebuild(system);
  return kept;
}

void Balancer::gather(std::span<const double> by_node, LargeVector<double>& by_place, Index begin,
                      Index end) const {
  for (Index place = begin; place < end; ++place) by_place[place] = by_node[forest_.node[place]];
}

void Balancer::ground(const PressureSystem& system, Index begin, Index end) {
  for (auto anchor = std::ranges::lower_bound(anchors_, begin, {}, &Anchor::place);
       anchor != anchors_.end() && anchor->place < end; ++anchor) {
    grounding_[anchor->place] += system.conductance[anchor->edge];
  }
}

// The trunks are gathered first, since boughs add to them.
void Balancer::factor(const PressureSystem& system) {
  gather(system.storage, grounding_, 0, forest_.boughs.front());
  forest_.from_leaves([&](Index begin, Index end) {
    if (begin >= forest_.boughs.front()) gather(system.storage, grounding_, begin, end);
    for (Index place = begin; place < end; ++place) {
      share_[place] = system.conductance[unflagged(forest_.edge[place])];
    }
    ground(system, begin, end);
    for (Index place = end - 1; place >= begin; --place) {
      const double resistance = 1.0 / (share_[place] + grounding_[place]);
      const double share = share_[place] * resistance;
      grounding_[forest_.parent[place]] += share * grounding_[place];
      resistance_[place] = resistance;
      share_[place] = share;
    }
    return 0.0;
  });
  ground(system, 0, forest_.root_count);
  floating_roots_.clear();
  for (Index root = 0; root < forest_.root_count; ++root) {
    resistance_[root] = grounding_[root] > 0.0 ? 1.0 / grounding_[root] : 0.0;
    if (grounding_[root] == 0.0) floating_roots_.push_back(forest_.node[root]);
  }
  if (!floating_roots_.empty()) require_balanced_sources(system, forest_, floating_roots_);
}

double Balancer::energy(std::span<const double> imbalance) {
  gather(imbalance, carried_, 0, forest_.boughs.front());
  double energy = forest_.from_leaves([&](Index begin, Index end) {
    if (begin >= forest_.boughs.front()) gather(imbalance, carried_, begin, end);
    double sum = 0.0;
    for (Index place = end - 1; place >= begin; --place) {
      const double carried = carried_[place];
      carried_[forest_.parent[place]] += share_[place] * carried;
      sum += resistance_[place] * carried * carried;
    }
    return sum;
  });
  for (Index root = 0; root < forest_.root_count; ++root) {
    energy += resistance_[root] * carried_[root] * carried_[root];
  }
  return energy;
}

double Balancer::route(const PressureSystem& system, BalancedFlux& flux) {
  LargeVector<double>& potential = carried_;  // Overwritten from the roots down.
  for (Index root = 0; root < forest_.root_count; ++root) potential[root] *= resistance_[root];
  // Of the old flux and the added one, in W^-1.
  double overlap = forest_.from_roots([&](Index begin, Index end) {
    double sum = 0.0;
    for (Index place = begin; place < end; ++place) {
      const double above = potential[forest_.parent[place]];
      const double sign = 1 | (forest_.edge[place] >> 31);
      const double excess = sign * (carried_[place] - grounding_[place] * above);
      double& flow = flux.edges_[unflagged(forest_.edge[place])];
      sum += flow * resistance_[place] * excess;
      flow += share_[place] * excess;
      potential[place] = resistance_[place] * carried_[place] + share_[place] * above;
    }
    return sum;
  });
  overlap += parallel_sum(system.node_count(), [&](std::size_t begin, std::size_t end) {
    double sum = 0.0;
    for (std::size_t node = begin; node < end; ++node) {
      const Index place = forest_.place[node];
      if (place == no_index) continue;
      sum += flux.stored_[node] * potential[place];
      flux.stored_[node] += system.storage[node] * potential[place];
    }
    return sum;
  });
  for (const auto& [place, edge, sign] : anchors_) {
    overlap += flux.edges_[edge] * sign * potential[place];
    flux.edges_[edge] += system.conductance[edge] * sign * potential[place];
  }
  return overlap;
}

BalancedFlux Balancer::balance(const PressureSystem& system, std::span<const double> flux,
                               std::span<const double> stored) {
  BalancedFlux result;
  result.edges_.assign(flux.begin(), flux.end());
  result.stored_.assign(stored.begin(), stored.end());
  result.stored_.resize(system.node_count());
  for (const Index edge : closed_edges_) result.edges_[edge] = 0.0;
  // The second pass removes the rounding that a wild flux leaves.
  for (int pass = 0; pass < 2; ++pass) {
    energy(system.imbalance(result.edges_, result.stored_));
    route(system, result);
  }
  return result;
}

Certificate Balancer::measure(const PressureSystem& system, std::span<const double> pressure,
                              BalancedFlux& flux, std::span<double> residual) {
  if (measured_flux_.stored_.empty()) measured_flux_ = std::exchange(flux, {});
  measured_flux_.edges_.resize(system.edge_count());
  measured_flux_.stored_.resize(system.node_count());
  measured_.flux_norm = std::sqrt(system.darcy(pressure, measured_flux_.edges_, residual));
  measured_.bound = std::sqrt(energy(residual));
  measured_.relative_bound =
      relative_bound(measured_.bound, measured_.flux_norm, system.flux_floor);
  return measured_;
}

Certificate Balancer::settle(const PressureSystem& system, std::span<const double> pressure,
                             BalancedFlux& flux) {
  flux = std::exchange(measured_flux_, {});
  system.stored(pressure, flux.stored_);
  const auto [bound, darcy_norm, ignored] = measured_;
  const double squared = darcy_norm * darcy_norm + 2.0 * route(system, flux) + bound * bound;
  const double flux_norm = std::sqrt(std::max(squared, 0.0));
  return {bound, flux_norm, relative_bound(bound, flux_norm, system.flux_floor)};
}

}  // namespace porograph
