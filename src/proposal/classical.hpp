#pragma once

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
  /// For one node: 1, the change since the start, and the backward differences of the solutions,
  /// which span what the solutions do but are far better conditioned.
  static constexpr int size = 8;
  struct alignas(size * sizeof(float)) Basis {
    float values[size];
  };

  void propose(const PressureStep& step, Proposal& proposal) override;
  void accept(const PressureStep& step, std::span<const double> pressure) override;

 private:
  std::vector<Basis> basis_;
  int depth_ = 0;  ///< The number of differences that are known.
};

}  // namespace porograph
