#include "learning/networks/selector.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace porograph {
namespace {

/// In nanoseconds for each node, measured on generated fields. Only their ratios matter.
struct Costs {
  double iteration, set_up;
};
constexpr Costs classical_costs{26.0, 380.0};
constexpr Costs learned_costs{30.0, 1400.0};
/// Of the classical multigrid's iterations, the share that the learned one needs.
constexpr double iteration_share = 0.62;
/// The saving must repay the first set-up this many times: steps may yet grow, and be fewer.
constexpr double margin = 1.5;
/// The loss, in set-ups, that is borne before going back: wells often settle after a few changes.
constexpr double patience = 4.0;
/// The weight of the last step in the mean saving.
constexpr double recency = 0.15;
/// Before the first step: a guess at a step's length, and at its classical iterations.
constexpr double usual_step = 60.0 * units::day;
double usual_iterations(double tolerance) {
  return 0.75 * std::log(0.02 / tolerance);
}

/// The learned multigrid was measured to win within these sizes.
constexpr Index fewest_nodes = 1000, most_nodes = 500'000;
/// Above this a step takes an iteration or two, and cannot take fewer.
constexpr double loosest_tolerance = 3e-4;

/// What the learned multigrid saves on that many classical iterations and set-ups.
double saving_for(double iterations, int set_ups) {
  return iterations * (classical_costs.iteration - iteration_share * learned_costs.iteration) +
         set_ups * (classical_costs.set_up - learned_costs.set_up);
}

}  // namespace

void select_by_time(const RunProgress& progress, PreconditionerChoice& choice) {
  const auto [nodes, tolerance, time_left, duration, cycles, set_ups] = progress;
  auto& [learned, longest_step, mean_saving, regret] = choice;
  const bool may_win =
      tolerance <= loosest_tolerance && nodes >= fewest_nodes && nodes <= most_nodes;
  if (duration == 0.0) {
    learned = may_win && saving_for(usual_iterations(tolerance) * time_left / usual_step, 1) > 0.0;
    return;
  }
  const bool growing = duration > 1.1 * longest_step;
  longest_step = std::max(longest_step, duration);
  const double saving = saving_for(cycles / (learned ? iteration_share : 1.0), set_ups);
  mean_saving += recency * (saving - mean_saving);
  if (learned) {
    regret = std::max(regret - saving, 0.0);
    learned = regret <= patience * learned_costs.set_up;
  } else if (may_win && !growing) {  // While steps grow, the number left cannot be told.
    learned = mean_saving * time_left / longest_step > margin * learned_costs.set_up;
    regret = 0.0;
  }
}

}  // namespace porograph
