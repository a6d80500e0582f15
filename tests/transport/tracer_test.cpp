#include "transport/tracer.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/random.hpp"

namespace porograph {
namespace {

struct Flow {
  Index node_count;
  std::vector<Edge> edges;
  std::vector<double> flux;
};

/// Rates over six decades, in both directions, and zero on a tenth of the edges.
Flow random_flow(Random& random) {
  Flow flow{static_cast<Index>(2 + random.below(60)), {}, {}};
  for (std::size_t e = random.below(3 * flow.node_count); e > 0; --e) {
    const auto from = static_cast<Index>(random.below(flow.node_count));
    const auto to = static_cast<Index>(random.below(flow.node_count));
    if (from == to) continue;
    flow.edges.push_back({from, to});
    const double rate = random.normal() * std::pow(10.0, random.uniform(-3.0, 3.0));
    flow.flux.push_back(random.below(10) == 0 ? 0.0 : rate);
  }
  return flow;
}

TEST(FlowOrder, CyclesAreExactlyTheNodesThatReachEachOther) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto [n, edges, flux] = random_flow(random);
    std::vector reaches(n, std::vector<char>(n));
    for (std::size_t e = 0; e < edges.size(); ++e) {
      if (flux[e] > 0.0) reaches[edges[e].from][edges[e].to] = 1;
      if (flux[e] < 0.0) reaches[edges[e].to][edges[e].from] = 1;
    }
    for (Index via = 0; via < n; ++via) {
      for (auto& row : reaches) {
        for (Index b = 0; b < n; ++b) row[b] |= row[via] & reaches[via][b];
      }
    }

    const FlowOrder order(n, edges, flux);
    std::vector<Index> block(n);
    std::iota(block.begin(), block.end(), 0);
    for (const auto [begin, end] : order.cycles())
      std::fill(&block[begin], &block[end - 1] + 1, begin);
    for (Index a = 0; a < n; ++a) {
      ASSERT_EQ(order.node(order.place(a)), a);
      for (Index b = 0; b < n; ++b) {
        const Index first = block[order.place(a)];
        const Index second = block[order.place(b)];
        ASSERT_EQ(first == second, a == b || (reaches[a][b] && reaches[b][a]));
        ASSERT_TRUE(!reaches[a][b] || first <= second);
      }
    }
  }
}

TEST(Tracer, EveryNodeBalancesWhateverTheCycles) {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const auto [n, edges, flux] = random_flow(random);
    const auto field = [&, n = n](double low) {
      std::vector<double> values(n);
      for (double& value : values) value = random.uniform(low, 1.0);
      return values;
    };
    const auto before = field(0.0), after = field(0.1), source = field(-1.0);
    std::vector<std::vector<double>> old(11), injected(11);
    for (int t = 0; t < 11; ++t) old[t] = field(0.0), injected[t] = field(0.0);
    auto now = old;
    advance_tracers({edges, flux, before, after, source, 2.0}, injected, now);

    for (int t = 0; t < 11; ++t) {
      std::vector<double> gain(n);
      double throughput = 1.0;
      for (std::size_t e = 0; e < edges.size(); ++e) {
        const double carried = flux[e] * now[t][flux[e] > 0.0 ? edges[e].from : edges[e].to];
        gain[edges[e].from] -= carried;
        gain[edges[e].to] += carried;
        throughput += std::abs(carried);
      }
      for (Index i = 0; i < n; ++i) {
        gain[i] += source[i] * (source[i] > 0.0 ? injected[t][i] : now[t][i]);
        ASSERT_NEAR(after[i] * now[t][i] - before[i] * old[t][i], 2.0 * gain[i],
                    1e-13 * throughput);
      }
    }
  }
}

TEST(Tracer, AWellWithNoVolumeMixesWhatReachesIt) {
  const std::vector<Edge> edges{{0, 2}, {2, 1}};
  const std::vector<double> flux{1.0, -3.0}, volume{1e30, 1e30}, source{0.0, 0.0, -4.0, 0.0};
  std::vector<std::vector<double>> concentration{{1.0, 0.0, 0.0, 0.7}};
  advance_tracers({edges, flux, volume, volume, source, 1.0}, {}, concentration);
  EXPECT_DOUBLE_EQ(concentration[0][2], 0.25);
  EXPECT_EQ(concentration[0][3], 0.7);
}

TEST(Tracer, MeanAgeOnLeavingIsVolumeOverRateHoweverOftenFluidGoesRound) {
  const std::vector<Edge> edges{{0, 1}, {1, 2}, {2, 0}};
  for (const double circulation : {0.0, 0.1, 1e6}) {
    const FlowOrder order(3, edges, std::vector{2.0 + circulation, 2.0 + circulation, circulation});
    std::vector<Tracers> age(3, Tracers{{1.0}});
    advect(order, order.by_place(std::vector{1.0, 2.0, 3.0}),
           order.by_place(std::vector{0.0, 0.0, 2.0}), age);
    EXPECT_NEAR(age[order.place(2)][0], 3.0, 1e-9);
  }
}

TEST(Tracer, ALoopTooLargeToFactorIsSolvedToo) {
  constexpr Index size = 50'000;
  std::vector<Edge> edges(size);
  for (Index node = 0; node < size; ++node) edges[node] = {node, (node + 1) % size};
  std::vector<double> flux(size, 1001.0), sink(size);
  flux.back() = 1000.0;
  sink.back() = 1.0;
  const FlowOrder order(size, edges, flux);
  std::vector<Tracers> age(size, Tracers{{1.0}});
  advect(order, std::vector(size, 1.0), order.by_place(sink), age);
  EXPECT_NEAR(age[order.place(size - 1)][0], size, 1e-6 * size);
}

}  // namespace
}  // namespace porograph
