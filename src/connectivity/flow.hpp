#pragma once

#include <span>
#include <vector>

#include "connectivity/wells.hpp"
#include "transport/tracer.hpp"

namespace porograph::connectivity {

/// A flux that is held as it is. What it leaves over at a node is that well's rate, or elsewhere
/// fluid that comes from or goes to storage and aquifers. It borrows all that it names.
struct FrozenFlow {
  Index node_count = 0;
  std::span<const Edge> edges;
  std::span<const double> flux;
  std::span<const double> pore_volume;  ///< Of the first nodes; the others have none.
  const Wells& wells;
};

/// A frozen flow followed one way, from the wells where it starts to those where it ends.
class Stream {
 public:
  Stream(const FrozenFlow& flow, FlowOrder::Direction direction);

  const FlowOrder order;
  const std::vector<WellNodes>& starts;
  const std::vector<WellNodes>& ends;
  const std::vector<double> volume;  ///< By place, as are the next two.
  std::vector<double> source;
  std::vector<double> sink;

  /// The number of sweeps that carry a tracer for each start, and the tracers in one of them.
  std::size_t batch_count() const;
  std::size_t batch_size(std::size_t batch) const;

  double start_rate(std::size_t well) const;
  double end_rate(std::size_t well) const;
  /// The rate at which an end takes each of the tracers.
  Tracers arriving(std::size_t well, std::span<const Tracers> values) const;
};

}  // namespace porograph::connectivity
