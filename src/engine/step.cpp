// One time step, from top to bottom. The equations are those of physics/residual.hpp.
//
//   1. Predict     the saturations, for mobilities.
//   2. Linearise   the volume balance of every cell, with the aquifers and the wells.
//   3. Propose     a pressure; then balance, certify and correct it. Again if a well changes its
//                  control, and from 2 if the coefficients have moved.
//   4. Transport   oil and water on that balanced flux. Again from 3 if a well misses its target.
//   5. Write       the new state.
#include "engine/step.hpp"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "engine/outcome.hpp"
#include "engine/water_tracers.hpp"
#include "wells/closures.hpp"
#include "wells/totals.hpp"

namespace porograph {
namespace {

/// The change from one flux to another, in the 1-norm, relative to that flux.
double relative_change(std::span<const double> before, std::span<const double> after) {
  double change = 0.0;
  double flux = 1e-30;
  for (std::size_t at = 0; at < after.size(); ++at) {
    change += std::abs(after[at] - before[at]);
    flux += std::abs(after[at]);
  }
  return change / flux;
}

class TimeStep {
 public:
  TimeStep(const Model& model, const Controls& controls, const Settings& settings, const State& in,
           double duration, Workspace& workspace)
      : model_(model),
        controls_(controls),
        settings_(settings),
        in_(in),
        duration_(duration),
        work_(workspace.prepare(in)),
        problem_(work_.system, model.grid, in.saturation, work_.start, in.time + duration) {
    work_.wells.begin(model, controls, settings, in, work_.start);
    in_doubt_ = in.upwind_in_doubt || work_.wells.changed();
    problem_.history = &in.history;
    problem_.duration = duration;
    problem_.initial_pressure = model.initial_pressure;
    for (const WellState& well : in.wells)
      problem_.previous_rate += well.mode == WellMode::rate ? well.flow : 0.0;
  }

  StepReport take(State& out) {
    predict(duration_);
    for (int pass = 1; pass <= settings_.most_transports; ++pass) {
      solve_pressure();
      report_.transported = transport(pass == 1 && work_.wells.changed());
      if (!report_.transported) break;
      report_.targets_met = work_.wells.meet_targets(work_.transport, duration_);
      if (report_.targets_met) break;
    }
    report_.completed =
        report_.transported && (report_.targets_met || duration_ <= settings_.short_step);
    if (report_.completed) write(out);
    out.solver = work_.solver.memory(work_.system);
    out.order = work_.transport.memory();
    return std::move(report_);
  }

  Probe probe() {
    predict(0.0);
    solve_pressure();
    Probe result{{problem_, solution()}, in_.wells};
    work_.wells.describe(solution().pressure, result.wells);
    return result;
  }

 private:
  // 1. Mobilities are explicit, at saturations extrapolated into the step.
  void predict(double reach) {
    work_.outlook.extrapolate(in_, reach);
    const auto wells = static_cast<std::ptrdiff_t>(in_.wells.size());
    std::copy(work_.start.end() - wells, work_.start.end(), work_.system.datum.end() - wells);
    linearise(work_.start, in_.flux);
  }

  // 2. About a pressure, at which the fluids have been evaluated, and the last flux that balanced.
  void linearise(std::span<const double> pressure, std::span<const float> flux) {
    const Stopwatch stopwatch;
    const CellFlows cells{model_, pressure, work_.outlook.for_mobility};
    work_.aquifers = aquifer_terms(cells, in_, duration_);
    work_.assembly.assemble(cells, flux, in_.in_place, work_.aquifers, duration_, work_.system);
    work_.wells.evaluate(cells);
    // When nothing flows, the bound is relative to the flux of this pressure drop on every edge.
    const double least_drop = std::max(1e-2, 1e-6 / settings_.tolerance);
    work_.system.flux_floor = least_drop * std::sqrt(work_.assembly.total_conductance());
    report_.timings.assembly += stopwatch.seconds();
  }

  // 3. Until the coefficients agree with the solution. Leaves the fluids at the new pressure.
  void solve_pressure() {
    std::vector<double> before;
    for (int pass = 1;; ++pass) {
      settle_wells();
      const Stopwatch stopwatch;
      work_.assembly.evaluate(solution().pressure);
      const double change = work_.assembly.largest_change(work_.system.datum, solution().pressure);
      report_.timings.assembly += stopwatch.seconds();

      const auto into_wells = std::span(solution().flux.edges()).subspan(face_flux().size());
      const bool moved =
          pass == 1 ? in_doubt_
                    : relative_change(before, into_wells) > settings_.linearisation_tolerance;
      if (pass == 2) in_doubt_ = moved;
      report_.linearised = !moved && change < settings_.linearisation_tolerance;
      if (report_.linearised || pass == settings_.most_linearisations) return;
      before = to_vector(into_wells);
      Field<float> flux;
      copy(face_flux(), flux);
      linearise(solution().pressure, flux);
    }
  }

  // Until the wells obey their limits.
  void settle_wells() {
    int retargets = 0;
    for (bool resume = !report_.solves.empty();;) {
      solve_once(resume);
      const Wells::Review review = work_.wells.review(solution());
      if (review == Wells::Review::settled) return;
      // A solution that broke a pressure limit may be wild, and is no place to start from.
      resume = review == Wells::Review::retargeted;
      if (resume && ++retargets == settings_.most_retargets) return;
    }
  }

  // From the last solution, or from a proposal. The solver balances, certifies and corrects.
  void solve_once(bool resume) {
    const Stopwatch stopwatch;
    Proposal& proposal = work_.proposal;
    work_.wells.assemble(work_.system);
    proposal.cycles = 0;
    if (resume) {
      work_.solver.solve(work_.system, settings_.tolerance, solution().pressure);
    } else {
      proposal.pressure.resize(work_.start.size());
      proposal.flux.clear();
      work_.proposer->propose(problem_, proposal);
      work_.solver.solve(work_.system, settings_.tolerance, proposal.pressure, proposal.flux);
      release(proposal.pressure);
    }
    report_.timings.pressure += stopwatch.seconds();
    const BalancedFlux& flux = solution().flux;
    report_.solves.push_back({problem_.time, std::string(proposal.name),
                              solution().iterations + proposal.cycles,
                              solution().certificate.relative_bound,
                              work_.system.continuity_defect(flux.edges(), flux.stored())});
  }

  // 4. Wells are junctions that mix what enters them, and aquifers are supplies of water.
  bool transport(bool new_pattern) {
    const Stopwatch stopwatch;
    const FluidFields& fluids = work_.assembly.fluids();
    const BalancedFlux& flux = solution().flux;
    const bool converged = work_.transport.advance(
        {flux, duration_, fluids, work_.wells.junctions(fluids, duration_),
         aquifer_supplies(work_.aquifers, work_.system, flux, duration_), in_.in_place,
         work_.outlook.at_end, work_.assembly.buoyancy(), new_pattern},
        settings_);
    report_.timings.transport += stopwatch.seconds();
    return converged;
  }

  // 5.
  void write(State& out) {
    const std::span<const double> pressure = solution().pressure;
    SaturationTransport& transport = work_.transport;
    transport.settle(work_.wells.shortfalls(transport));
    const CellSums sums =
        collect_cells(transport, work_.assembly.fluids(), pressure, work_.outlook.at_end, in_, out);
    out.time = problem_.time;
    out.last_step = duration_;
    out.controls =
        *in_.controls == controls_ ? in_.controls : std::make_shared<Controls>(controls_);
    out.aquifers = aquifers_after(model_, in_, transport.supplies(), duration_);

    out.wells = in_.wells;
    out.groups = in_.groups;
    work_.wells.describe(pressure, out.wells);
    work_.wells.count(transport, duration_, out.wells);
    advance_water_tracers(*work_.system.graph, transport, in_, out);
    add_to_totals(controls_, duration_, out);
    report_.news = close_wells(controls_, out.wells);

    copy(face_flux(), out.flux);
    out.upwind_in_doubt = in_doubt_;
    out.history.extend(in_.history, work_.start, pressure);
    out.pace = in_.pace;
    out.preconditioner = in_.preconditioner;

    report_.balance = mass_balance(out, sums);
    report_.saturation_surprise = sums.surprise / sums.pore_volume;
  }

  const PressureSolution& solution() const { return work_.solver.solution(); }
  std::span<const double> face_flux() const {
    return std::span(solution().flux.edges()).first(model_.grid.faces.size());
  }

  const Model& model_;
  const Controls& controls_;
  const Settings& settings_;
  const State& in_;
  double duration_;
  Workspace::Parts& work_;
  ReservoirStep problem_;
  StepReport report_;
  bool in_doubt_ = true;  ///< Whether the start may point to the wrong upwind cells.
};

}  // namespace

StepReport step(const Model& model, const Controls& controls, const State& in, double duration,
                State& out, Workspace& workspace, const Settings& settings) {
  if (!in.has_room(controls)) {
    State roomy = in;
    roomy.make_room(controls);
    return step(model, controls, roomy, duration, out, workspace, settings);
  }
  StepReport report = TimeStep(model, controls, settings, in, duration, workspace).take(out);
  workspace.finish();
  return report;
}

Probe probe(const Model& model, const Controls& controls, const State& in, double duration,
            Workspace& workspace, const Settings& settings) {
  return TimeStep(model, controls, settings, in, duration, workspace).probe();
}

}  // namespace porograph
