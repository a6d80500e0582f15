#include "engine/methods.hpp"

#include <algorithm>
#include <cmath>

#include "engine/reservoir_step.hpp"
#include "numerics/solver/history_proposer.hpp"

namespace porograph {
namespace {

class ZeroProposer final : public Proposer {
 public:
  void propose(const PressureStep& /*step*/, Proposal& proposal) override {
    proposal.name = "zero";
    std::ranges::fill(proposal.pressure, 0.0);
  }
};

/// The previous pressure, with the part that the flow has built up scaled by the wells' total rate.
class PreviousProposer final : public ReservoirProposer {
 public:
  void propose(const ReservoirStep& step, Proposal& proposal) override {
    proposal.name = "previous";
    const PressureSystem& system = step.system;
    const std::span<const double> previous = step.previous_pressure;
    std::ranges::copy(previous, proposal.pressure.begin());
    double rate = 0.0;
    for (Index node = step.grid.cell_count(); node < system.node_count(); ++node)
      rate += std::abs(system.source[node]);
    if (step.previous_rate == 0.0 || rate == 0.0 || system.fixed.empty()) return;

    // The build-up is measured from the wells that are held at a pressure.
    std::vector<double> build_up(previous.size());
    for (Index cell = 0; cell < step.grid.cell_count(); ++cell)
      build_up[cell] = previous[cell] - step.initial_pressure[cell];
    for (const auto [cell, well] : system.graph->edges().subspan(step.grid.faces.size()))
      build_up[well] = previous[well] - step.initial_pressure[cell];
    const double drawdown = std::ranges::min(build_up);
    for (std::size_t node = 0; node < previous.size(); ++node)
      proposal.pressure[node] += (rate / step.previous_rate - 1.0) * (build_up[node] - drawdown);
  }
};

template <class Kind>
std::unique_ptr<Proposer> make(const Monitor& /*monitor*/) {
  return std::make_unique<Kind>();
}

}  // namespace

Methods::Maker<Proposer> classical_proposer(std::string_view name) {
  if (name == "history") return make<HistoryProposer>;
  if (name == "previous") return make<PreviousProposer>;
  if (name == "zero") return make<ZeroProposer>;
  return {};
}

}  // namespace porograph
