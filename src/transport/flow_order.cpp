#include "transport/flow_order.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

namespace porograph {

FlowOrder::FlowOrder(Index node_count, std::span<const Edge> edges, std::span<const double> flux,
                     Direction direction) {
  sort(node_count, edges, flux, direction == Direction::with_flux ? 1.0 : -1.0);
  renumber();
}

LargeVector<Index> FlowOrder::places(Index node_count, std::span<const Edge> edges,
                                     std::span<const double> flux) {
  FlowOrder order;
  order.sort(node_count, edges, flux, 1.0);
  return std::move(order.place_);
}

// Until `renumber`, inflows are listed by node and name nodes.
void FlowOrder::sort(Index node_count, std::span<const Edge> edges, std::span<const double> flux,
                     double sign) {
  place_.resize(node_count);
  first_.resize(node_count + 2);
  gather_inflows(edges, flux, sign);
  find_blocks();
  for (Index at = 0; at < size(); ++at) place_[node_[at]] = at;
  for (const Cycle cycle : cycles_) order_within(cycle);
}

void FlowOrder::gather_inflows(std::span<const Edge> edges, std::span<const double> flux,
                               double sign) {
  const auto along = [&](std::size_t e) {
    const Index swap = (edges[e].from ^ edges[e].to) & -Index{sign * flux[e] < 0.0};
    return Edge{edges[e].from ^ swap, edges[e].to ^ swap};
  };
  for (std::size_t e = 0; e < edges.size(); ++e) first_[along(e).to + 2] += Index{flux[e] != 0.0};
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  inflows_.resize(first_.back());
  for (std::size_t e = 0; e < edges.size(); ++e) {
    if (flux[e] == 0.0) continue;
    const auto [from, to] = along(e);
    inflows_[first_[to + 1]++] = {from, static_cast<Index>(e), std::abs(flux[e])};
  }
  first_.pop_back();
}

// Tarjan's search, run upstream so that blocks close in flow order.
void FlowOrder::find_blocks() {
  constexpr Index unseen = 0;
  constexpr Index closed = std::numeric_limits<Index>::max();
  struct Visit {
    Index node;
    Index next;
    Index entry;
  };
  LargeVector<Index>& lowest = place_;  // The earliest open entry that a node is known to reach.
  std::vector<Visit> path;
  std::vector<Index> open;
  Index entries = 0;
  const auto enter = [&](Index node) {
    lowest[node] = ++entries;
    path.push_back({node, first_[node], entries});
  };
  const auto close = [&](const Visit& root) {
    const Index begin = size();
    for (; !open.empty() && lowest[open.back()] >= root.entry; open.pop_back()) {
      lowest[node_.emplace_back(open.back())] = closed;
    }
    lowest[node_.emplace_back(root.node)] = closed;
    if (size() - begin > 1) cycles_.push_back({begin, size()});
  };

  node_.reserve(lowest.size());
  for (Index start = 0; start < std::ssize(lowest); ++start) {
    if (lowest[start] == unseen) enter(start);
    while (!path.empty()) {
      Visit& visit = path.back();
      const Index end = first_[visit.node + 1];
      for (; visit.next < end && lowest[inflows_[visit.next].from] != unseen; ++visit.next) {
        lowest[visit.node] = std::min(lowest[visit.node], lowest[inflows_[visit.next].from]);
      }
      if (visit.next < end) {
        enter(inflows_[visit.next].from);
        continue;
      }
      if (lowest[visit.node] == visit.entry) {
        close(visit);
      } else {
        open.push_back(visit.node);
      }
      path.pop_back();
    }
  }
}

// Takes next the node that still waits for the smallest share of its inflow.
void FlowOrder::order_within(Cycle cycle) {
  const Index count = cycle.end - cycle.begin;
  const std::vector<Index> members(node_.begin() + cycle.begin, node_.begin() + cycle.end);
  const auto member = [&](Index node) { return place_[node] - cycle.begin; };

  std::vector<Index> first(count + 2);
  for (const Index node : members) {
    for (const Inflow& inflow : inflows(node)) {
      if (member(inflow.from) >= 0) ++first[member(inflow.from) + 2];
    }
  }
  std::partial_sum(first.begin(), first.end(), first.begin());

  using Wait = std::pair<float, Index>;
  std::vector<Wait> feeds(first.back());
  std::vector<float> waiting(count);
  std::priority_queue<Wait, std::vector<Wait>, std::greater<>> queue;
  for (Index m = 0; m < count; ++m) {
    double total = 0.0;
    for (const Inflow& inflow : inflows(members[m])) total += inflow.rate;
    for (const Inflow& inflow : inflows(members[m])) {
      if (member(inflow.from) < 0) continue;
      const auto share = static_cast<float>(inflow.rate / total);
      feeds[first[member(inflow.from) + 1]++] = {share, m};
      waiting[m] += share;
    }
    if (m == 0 || waiting[m] < 0.999F) queue.emplace(waiting[m], m);
  }

  constexpr float placed = -1.0F;
  for (Index at = cycle.begin; at < cycle.end;) {
    const Index m = queue.top().second;
    queue.pop();
    if (waiting[m] == placed) continue;
    waiting[m] = placed;
    node_[at] = members[m];
    place_[members[m]] = at++;
    for (Index link = first[m]; link < first[m + 1]; ++link) {
      const auto [share, next] = feeds[link];
      if (waiting[next] != placed) queue.emplace(waiting[next] -= share, next);
    }
  }
}

void FlowOrder::renumber() {
  LargeVector<Index> first;
  LargeVector<Inflow> sorted;
  first.reserve(first_.size());
  sorted.reserve(inflows_.size());
  outflow_.resize(node_.size());
  for (const Index node : node_) {
    first.push_back(static_cast<Index>(sorted.size()));
    for (Inflow inflow : inflows(node)) {
      inflow.from = place_[inflow.from];
      outflow_[inflow.from] += inflow.rate;
      sorted.push_back(inflow);
    }
  }
  first.push_back(static_cast<Index>(sorted.size()));
  first_ = std::move(first);
  inflows_ = std::move(sorted);
}

std::vector<double> FlowOrder::by_place(std::span<const double> by_node) const {
  std::vector<double> values(node_.size());
  for (Index node = 0; node < std::ssize(by_node); ++node) values[place_[node]] = by_node[node];
  return values;
}

}  // namespace porograph
