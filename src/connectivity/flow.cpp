#include "connectivity/flow.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace porograph::connectivity {
namespace {

double sum_over(const WellNodes& well, const FlowOrder& order, std::span<const double> values) {
  double sum = 0.0;
  for (const Index node : well) sum += values[order.place(node)];
  return sum;
}

/// Leaves no rate to a well that has only rounding error for one.
void ignore_rounding(std::span<const WellNodes> wells, const FlowOrder& order,
                     std::span<double> rates) {
  const double least = 1e-10 * std::reduce(rates.begin(), rates.end());
  for (const WellNodes& well : wells) {
    if (sum_over(well, order, rates) > least) continue;
    for (const Index node : well) rates[order.place(node)] = 0.0;
  }
}

}  // namespace

Stream::Stream(const FrozenFlow& flow, FlowOrder::Direction direction)
    : order(flow.node_count, flow.edges, flow.flux, direction),
      starts(direction == FlowOrder::Direction::with_flux ? flow.wells.injectors
                                                          : flow.wells.producers),
      ends(direction == FlowOrder::Direction::with_flux ? flow.wells.producers
                                                        : flow.wells.injectors),
      volume(order.by_place(flow.pore_volume)),
      source(order.size()),
      sink(order.size()) {
  constexpr double rounding = 1e-13;
  for (Index place = 0; place < order.size(); ++place) {
    double net = order.outflow(place);
    for (const FlowOrder::Inflow& inflow : order.inflows(place)) net -= inflow.rate;
    if (std::abs(net) <= rounding * order.outflow(place)) continue;
    source[place] = std::max(net, 0.0);
    sink[place] = std::max(-net, 0.0);
  }
  ignore_rounding(starts, order, source);
  ignore_rounding(ends, order, sink);
}

std::size_t Stream::batch_count() const {
  return (starts.size() + tracers_per_sweep - 1) / tracers_per_sweep;
}

std::size_t Stream::batch_size(std::size_t batch) const {
  return std::min(tracers_per_sweep, starts.size() - batch * tracers_per_sweep);
}

double Stream::start_rate(std::size_t well) const {
  return sum_over(starts[well], order, source);
}

double Stream::end_rate(std::size_t well) const {
  return sum_over(ends[well], order, sink);
}

Tracers Stream::arriving(std::size_t well, std::span<const Tracers> values) const {
  Tracers rate{};
  for (const Index node : ends[well]) {
    const Index place = order.place(node);
    for (std::size_t t = 0; t < tracers_per_sweep; ++t) rate[t] += sink[place] * values[place][t];
  }
  return rate;
}

}  // namespace porograph::connectivity
