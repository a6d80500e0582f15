#include "transport/tracer.hpp"

#include <algorithm>
#include <cmath>

#include "core/lanes.hpp"
#include "core/simd.hpp"
#include "transport/tracer_cycle.hpp"

namespace porograph {
namespace {

static_assert(sizeof(Tracers) == 2 * sizeof(DoubleQuad));

/// Values below this become zero, before they can become slow subnormal numbers.
constexpr double negligible = 1e-150;
constexpr double cycle_tolerance = 1e-14;
constexpr int most_cycle_sweeps = 200;

struct Advection {
  const FlowOrder& order;
  std::span<const double> supply;
  std::span<const double> removal;
  std::span<Tracers> values;

  double leaving(Index place) const { return removal[place] + order.outflow(place); }

  void solve(Index place, const Tracers& given) const {
    const auto halves = [](const Tracers& tracers) {
      return reinterpret_cast<const DoubleQuad*>(tracers.data());
    };
    DoubleQuad low = supply[place] * halves(given)[0];
    DoubleQuad high = supply[place] * halves(given)[1];
    for (const FlowOrder::Inflow& inflow : order.inflows(place)) {
      low += inflow.rate * halves(values[inflow.from])[0];
      high += inflow.rate * halves(values[inflow.from])[1];
    }
    if (leaving(place) <= negligible) return;
    const double inverse = 1.0 / leaving(place);
    auto* result = reinterpret_cast<DoubleQuad*>(values[place].data());
    result[0] = low * low > negligible * negligible ? low * inverse : DoubleQuad{};
    result[1] = high * high > negligible * negligible ? high * inverse : DoubleQuad{};
  }
};

POROGRAPH_KERNEL void sweep(const Advection& advection, Index begin, Index end) {
  for (Index place = begin; place < end; ++place) advection.solve(place, advection.values[place]);
}

/// Gauss-Seidel sweeps. Returns whether each tracer's flow through the cycle stopped changing.
POROGRAPH_KERNEL bool settle(const Advection& advection, FlowOrder::Cycle cycle,
                             std::span<const Tracers> given) {
  for (int pass = 0; pass < most_cycle_sweeps; ++pass) {
    Tracers excess{};
    for (Index place = cycle.begin; place < cycle.end; ++place) {
      const Tracers before = advection.values[place];
      advection.solve(place, given[place - cycle.begin]);
      const Tracers& after = advection.values[place];
      const double weight = advection.leaving(place);
#pragma omp simd
      for (std::size_t t = 0; t < tracers_per_sweep; ++t) {
        excess[t] +=
            weight * (std::abs(after[t] - before[t]) - cycle_tolerance * std::abs(after[t]));
      }
    }
    if (std::ranges::max(excess) <= 0.0) return true;
  }
  return false;
}

}  // namespace

void advect(const FlowOrder& order, std::span<const double> supply, std::span<const double> removal,
            std::span<Tracers> values) {
  const Advection advection{order, supply, removal, values};
  std::vector<Tracers> given;
  Index done = 0;
  for (const FlowOrder::Cycle cycle : order.cycles()) {
    sweep(advection, done, cycle.begin);
    given.assign(values.begin() + cycle.begin, values.begin() + cycle.end);
    if (!settle(advection, cycle, given)) {
      solve_stubborn_cycle(order, cycle, supply, removal, given, values);
    }
    done = cycle.end;
  }
  sweep(advection, done, order.size());
}

void advance_tracers(const CarrierStep& step, std::span<const std::vector<double>> injected,
                     std::span<std::vector<double>> concentration) {
  if (concentration.empty()) return;
  const FlowOrder order(static_cast<Index>(concentration[0].size()), step.edges, step.flux);
  const std::vector<double> source = order.by_place(step.source);
  std::vector<double> supply = order.by_place(step.old_volume);
  std::vector<double> removal = order.by_place(step.new_volume);
  for (Index place = 0; place < order.size(); ++place) {
    supply[place] = supply[place] / step.duration + std::max(source[place], 0.0);
    removal[place] = removal[place] / step.duration + std::max(-source[place], 0.0);
  }

  for (std::size_t first = 0; first < concentration.size(); first += tracers_per_sweep) {
    const std::size_t count = std::min(tracers_per_sweep, concentration.size() - first);
    std::vector<Tracers> values(order.size());
    for (Index place = 0; place < order.size(); ++place) {
      const Index node = order.node(place);
      for (std::size_t t = 0; t < count; ++t) {
        double& value = values[place][t] = concentration[first + t][node];
        if (source[place] <= 0.0) continue;
        value += source[place] / supply[place] * (injected[first + t][node] - value);
      }
    }
    advect(order, supply, removal, values);
    for (Index place = 0; place < order.size(); ++place) {
      for (std::size_t t = 0; t < count; ++t) {
        concentration[first + t][order.node(place)] = values[place][t];
      }
    }
  }
}

}  // namespace porograph
