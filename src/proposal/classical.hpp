#pragma once

#include <array>
#include <vector>

#include "proposal/proposer.hpp"

namespace porograph {

class ZeroProposer final : public Proposer {
 public:
  void propose(const PressureStep& step, Proposal& proposal) override;
};

/// The previous pressure, with the part that the flow has built up scaled by the wells' total rate.
class PreviousProposer final : public Proposer {
 public:
  void propose(const PressureStep& step, Proposal& proposal) override;
  void accept(const PressureStep& step, std::span<const double> pressure) override;

 private:
  std::vector<double> at_rest_;
  double rate_ = 0.0;
};

/// The mix of the last few solutions whose error in A is least (a Galerkin projection).
class HistoryProposer final : public Proposer {
 public:
  /// For one node: 1, and three backward differences of the solutions, which span what the
  /// solutions do but are far better conditioned. More would save no iterations.
  using Basis = std::array<float, 4>;

  void propose(const PressureStep& step, Proposal& proposal) override;
  void accept(const PressureStep& step, std::span<const double> pressure) override;

 private:
  std::vector<Basis> basis_;
  int depth_ = 0;  ///< The number of steps so far.
};

}  // namespace porograph
