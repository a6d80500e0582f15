#pragma once

#include <array>
#include <span>
#include <string_view>

#include "core/memory.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// How the solutions of a sequence of systems have been moving.
struct PressureHistory {
  int length = 0;  ///< The number of solutions so far.
  /// For each node, their first three backward differences, which span what the solutions do but
  /// are far better conditioned. More would save no iterations. Empty before the first solution.
  Field<std::array<float, 3>> differences;

  /// Becomes `earlier`, which may be itself, with one more solution: `pressure`, after `previous`.
  void extend(const PressureHistory& earlier, std::span<const double> previous,
              std::span<const double> pressure);
};

/// One of a sequence of pressure systems, with what those before it left. A caller that knows more
/// about its systems hands its proposers a derived type.
struct PressureStep {
  PressureStep(const PressureSystem& given, std::span<const double> previous)
      : system(given), previous_pressure(previous) {}
  PressureStep(const PressureStep&) = default;
  virtual ~PressureStep() = default;

  const PressureSystem& system;
  std::span<const double> previous_pressure;  ///< For each node.
  const PressureHistory* history = nullptr;   ///< If there is any.
};

struct Proposal {
  Field<double> pressure;  ///< For each node.
  /// For each edge, or empty. It is used if, once balanced, it meets the tolerance.
  std::vector<double> flux;
  std::string_view name;  ///< Of the method, for `steps.csv`.
  int cycles = 0;         ///< Multigrid cycles spent on it.
};

/// A source of guesses. A poor guess costs time, never accuracy. A guess depends on its step alone,
/// so that a sequence can be taken up again anywhere.
class Proposer {
 public:
  virtual ~Proposer() = default;

  /// Fills `proposal`, which arrives with a pressure of the right size, no flux and no cycles.
  virtual void propose(const PressureStep& step, Proposal& proposal) = 0;
};

}  // namespace porograph
