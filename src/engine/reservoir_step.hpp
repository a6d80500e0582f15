#pragma once

#include <span>

#include "model/grid.hpp"
#include "numerics/solver/proposer.hpp"

namespace porograph {

/// A pressure step of a reservoir. The system's nodes are the grid's cells and then the wells; its
/// edges are the grid's faces and then the perforations, each from cell to well.
struct ReservoirStep : PressureStep {
  ReservoirStep(const PressureSystem& given, const Grid& cells, std::span<const double> water,
                std::span<const double> previous, double end = 0.0)
      : PressureStep(given, previous), grid(cells), saturation(water), time(end) {}

  const Grid& grid;
  std::span<const double> saturation;  ///< Of water, for each cell.
  double time;                         ///< At the end of the step, s.

  // Known in a run.
  double duration = 0.0;
  std::span<const double> initial_pressure;  ///< For each cell.
  double previous_rate = 0.0;  ///< The sum of the last step's sources at wells, unsigned.
};

/// A proposer that reads the reservoir as well as its system.
class ReservoirProposer : public Proposer {
 public:
  virtual void propose(const ReservoirStep& step, Proposal& proposal) = 0;
  void propose(const PressureStep& step, Proposal& proposal) final {
    propose(dynamic_cast<const ReservoirStep&>(step), proposal);
  }
};

}  // namespace porograph
