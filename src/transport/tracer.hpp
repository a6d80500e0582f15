#pragma once

#include <array>
#include <span>
#include <vector>

#include "transport/flow_order.hpp"

namespace porograph {

/// The concentrations of the tracers that one sweep carries.
inline constexpr std::size_t tracers_per_sweep = 8;
struct alignas(64) Tracers : std::array<double, tracers_per_sweep> {};

/// Solves implicit upwind advection. For each place i and each tracer,
///
///     (removal_i + outflow_i) c_i  =  supply_i given_i  +  sum over inflows of rate c_from
///
/// `values` holds `given` on entry and c on return; all three spans are by place. Tracer is
/// conserved to rounding. A place that nothing leaves keeps its value.
///
///                      supply                  given   removal
///     a time step      volume / dt             old c   volume / dt + sink
///     a steady tracer  source                  its c   sink
///     time of flight   volume                  1       sink
void advect(const FlowOrder& order, std::span<const double> supply, std::span<const double> removal,
            std::span<Tracers> values);

/// One time step of the fluid that carries tracers, by node, in any one measure of volume. Spans of
/// the nodes that are too short go on with zeros; a node with no volume, such as a well, only
/// mixes.
struct CarrierStep {
  std::span<const Edge> edges;
  std::span<const double> flux;
  std::span<const double> old_volume;
  std::span<const double> new_volume;
  std::span<const double> source;  ///< The rate from outside the graph; negative for a sink.
  double duration = 0.0;
};

/// Advances `concentration[tracer][node]`, which covers all nodes. A source brings in
/// `injected[tracer][node]`; a sink takes the node's new concentration.
void advance_tracers(const CarrierStep& step, std::span<const std::vector<double>> injected,
                     std::span<std::vector<double>> concentration);

}  // namespace porograph
