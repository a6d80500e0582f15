#include "engine/pressure_stage.hpp"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.hpp"
#include "core/vectors.hpp"

namespace porograph {
namespace {

/// The equation is linearised again if a fluid property, or the wells' flow, moved by this share.
constexpr double linearisation_tolerance = 5e-3;
constexpr int most_linearisations = 6;
constexpr int most_retargets = 12;

/// The change in the perforations' flux, in the 1-norm, relative to that flux.
double relative_change(std::span<const double> before, std::span<const double> after) {
  double change = 0.0;
  double flux = 1e-30;
  for (std::size_t at = 0; at < after.size(); ++at) {
    change += std::abs(after[at] - before[at]);
    flux += std::abs(after[at]);
  }
  return change / flux;
}

}  // namespace

PressureStage::PressureStage(const Case& model, const SimulationOptions& options,
                             const State& state, Wells& wells, Aquifers& aquifers)
    : model_(&model),
      options_(&options),
      state_(&state),
      wells_(&wells),
      aquifers_(&aquifers),
      reservoir_(model),
      system_(wells.graph()),
      solver_(options.make_preconditioner ? options.make_preconditioner() : nullptr),
      kept_pressure_(system_.node_count(), model.initial_pressure.front()) {
  std::ranges::copy(model.initial_pressure, kept_pressure_.begin());
  reservoir_.evaluate(kept_pressure_);
}

void PressureStage::begin(double duration, std::span<const float> saturation,
                          double mean_pressure) {
  duration_ = duration;
  saturation_ = saturation;
  solution_ = nullptr;
  in_doubt_ |= wells_->changed();
  wells_->begin_step(mean_pressure, kept_pressure_);
  const double end = state_->time + duration;
  problem_.emplace(PressureStep{system_, model_->grid, state_->saturation, kept_pressure_, end,
                                model_->schedule.periods.back().end - end, options_->tolerance});
  for (const Well& well : wells_->all()) system_.datum[well.node] = kept_pressure_[well.node];
  linearise(kept_pressure_);
}

void PressureStage::linearise(std::span<const double> pressure) {
  const Stopwatch stopwatch;
  const Scratch<CellFlow> flows = reservoir_.assemble(
      pressure, solver_.solution().flux.edges(), saturation_, state_->in_place, duration_, system_);
  aquifers_->assemble(*state_, duration_, flows.values(), system_);
  wells_->evaluate(flows.values(), pressure);
  // When nothing flows, the bound is relative to the flux of this pressure drop on every edge.
  const double least_drop = std::max(1e-2, 1e-6 / options_->tolerance);
  system_.flux_floor = least_drop * std::sqrt(reservoir_.total_conductance());
  timings_.assembly += stopwatch.seconds();
}

void PressureStage::solve_once(bool resume) {
  const Stopwatch stopwatch;
  wells_->assemble(system_);
  proposal_.cycles = 0;
  if (resume) {
    solution_ = &solver_.solve(system_, options_->tolerance, solution_->pressure);
  } else {
    proposal_.pressure.resize(kept_pressure_.size());
    proposal_.flux.clear();
    options_->proposer->propose(problem_.value(), proposal_);
    solution_ = &solver_.solve(system_, options_->tolerance, proposal_.pressure, proposal_.flux);
  }
  timings_.pressure += stopwatch.seconds();
  records_.push_back(
      {state_->time + duration_, proposal_.name, solution_->iterations + proposal_.cycles,
       solution_->certificate.relative_bound,
       system_.continuity_defect(solution_->flux.edges(), solution_->flux.stored())});
}

void PressureStage::settle_controls() {
  int retargets = 0;
  for (bool resume = solution_ != nullptr;;) {
    solve_once(resume);
    const Wells::Review review = wells_->review(*solution_);
    if (review == Wells::Review::settled) return;
    // A solution that broke a pressure limit may be wild, and is no place to start from.
    resume = review == Wells::Review::retargeted;
    if (resume && ++retargets == most_retargets) return;
  }
}

void PressureStage::solve() {
  std::vector<double> before;
  for (int pass = 1;; ++pass) {
    settle_controls();
    const Stopwatch stopwatch;
    reservoir_.evaluate(solution_->pressure);
    const double change = reservoir_.largest_change(system_.datum, solution_->pressure);
    timings_.assembly += stopwatch.seconds();
    const auto flux = std::span(solution_->flux.edges()).subspan(model_->grid.faces.size());
    const bool moved =
        pass == 1 ? in_doubt_ : relative_change(before, flux) > linearisation_tolerance;
    if (pass == 2) in_doubt_ = moved;
    if ((!moved && change < linearisation_tolerance) || pass == most_linearisations) return;
    before.assign(flux.begin(), flux.end());
    linearise(solution_->pressure);
  }
}

void PressureStage::keep() {
  options_->proposer->accept(step().problem, solution_->pressure);
  if (options_->on_step) options_->on_step(step());
  copy(solution_->pressure, kept_pressure_);
}

void PressureStage::take_back() {
  reservoir_.evaluate(kept_pressure_);
  in_doubt_ = true;
}

}  // namespace porograph
