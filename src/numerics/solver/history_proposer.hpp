#pragma once

#include <array>

#include "numerics/solver/proposer.hpp"

namespace porograph {

/// The previous pressure, plus the mix of a constant and of the history's differences whose error
/// in A is least (a Galerkin projection).
class HistoryProposer final : public Proposer {
 public:
  /// For one node: 1 and the differences, or zeros if it is fixed.
  using Basis = std::array<float, 4>;

  void propose(const PressureStep& step, Proposal& proposal) override;

 private:
  Field<Basis> basis_;
};

}  // namespace porograph
