#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "case/case.hpp"
#include "graph/pressure_system.hpp"

namespace porograph {

/// What a proposer sees of one pressure step. The system's nodes are the grid's cells and then the
/// wells; its edges are the grid's faces and then the perforations, each from cell to well.
struct PressureStep {
  const PressureSystem& system;
  const Grid& grid;
  std::span<const double> saturation;         ///< Of water, for each cell.
  std::span<const double> previous_pressure;  ///< For each node.
  double time = 0.0;                          ///< At the end of the step, s.
  double time_left = 0.0;                     ///< From then to the end of the run, s.
  double tolerance = 0.0;
};

struct Proposal {
  std::vector<double> pressure;  ///< For each node.
  /// For each edge, or empty. It is used if, once balanced, it meets the tolerance.
  std::vector<double> flux;
  std::string_view name;  ///< Of the method, for `steps.csv`; must outlive the run.
  int cycles = 0;         ///< Multigrid cycles spent on it.
};

/// A source of guesses. A poor guess costs time, never accuracy.
class Proposer {
 public:
  virtual ~Proposer() = default;

  /// Fills `proposal`, which arrives with a pressure of the right size, no flux and no cycles.
  virtual void propose(const PressureStep& step, Proposal& proposal) = 0;
  /// Hears the certified pressure of each step that is kept.
  virtual void accept(const PressureStep& /*step*/, std::span<const double> /*pressure*/) {}
};

}  // namespace porograph
