#include "learning/generate/rollout.hpp"

#include <cmath>

#include "core/vectors.hpp"
#include "numerics/solver/pressure_solver.hpp"
#include "transport/explicit_upwind.hpp"

namespace porograph {
namespace {

/// Gives a snapshot its flux, and moves the saturation with it.
using Advance =
    FunctionRef<ExplicitUpwind::Moved(int, Snapshot&, const ExplicitUpwind&, std::span<double>)>;

Trajectory run(const Reservoir& reservoir, Advance advance) {
  const std::span<const double> volume = reservoir.grid.pore_volume;
  const ExplicitUpwind transport(Reservoir::table(), Reservoir::viscosity, volume);
  Trajectory trajectory;
  std::vector<double>& saturation = trajectory.final_saturation;
  saturation.assign(volume.size(), Reservoir::initial_saturation);
  double injected = 0.0, water = 0.0, clipped = 0.0;
  for (int step = 0; step < reservoir.step_count(); ++step) {
    Snapshot snapshot{reservoir.system(step, saturation), saturation, {}, {}, {}};
    const ExplicitUpwind::Moved moved = advance(step, snapshot, transport, saturation);
    snapshot.production = (1.0 / reservoir.time_step) * moved.produced;
    trajectory.steps.push_back(std::move(snapshot));
    injected += moved.injected;
    water += moved.produced.water;
    clipped += moved.clipped;
  }
  for (std::size_t i = 0; i < volume.size(); ++i) {
    water += volume[i] * (saturation[i] - Reservoir::initial_saturation);
  }
  if (injected > 0.0) {
    trajectory.clipped = clipped / injected;
    trajectory.water_balance = std::abs(water - injected) / injected;
  }
  return trajectory;
}

}  // namespace

Trajectory reference_rollout(const Reservoir& reservoir) {
  PressureSolver solver;
  std::span<const double> last;
  return run(reservoir, [&](int /*step*/, Snapshot& snapshot, const ExplicitUpwind& transport,
                            std::span<double> saturation) {
    const PressureSolution& solution = solver.solve_exactly(snapshot.system, last);
    last = solution.pressure;
    snapshot.pressure = to_vector(solution.pressure);
    snapshot.flux = to_vector(solution.flux.edges());
    return transport.advance(snapshot.system, solution.flux, reservoir.time_step, saturation);
  });
}

Trajectory rollout(const Reservoir& reservoir,
                   FunctionRef<BalancedFlux(int, const ReservoirStep&)> rule) {
  return run(reservoir, [&](int step, Snapshot& snapshot, const ExplicitUpwind& transport,
                            std::span<double> saturation) {
    const BalancedFlux flux = rule(step, snapshot.step(reservoir.grid));
    snapshot.flux = to_vector(flux.edges());
    return transport.advance(snapshot.system, flux, reservoir.time_step, saturation);
  });
}

Trajectory unbalanced_rollout(const Reservoir& reservoir,
                              FunctionRef<std::vector<double>(int, const ReservoirStep&)> rule) {
  return run(reservoir, [&](int step, Snapshot& snapshot, const ExplicitUpwind& transport,
                            std::span<double> saturation) {
    snapshot.flux = rule(step, snapshot.step(reservoir.grid));
    return transport.advance_unbalanced(snapshot.system, snapshot.flux, reservoir.time_step,
                                        saturation);
  });
}

}  // namespace porograph
