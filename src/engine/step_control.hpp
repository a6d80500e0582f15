#pragma once

#include <span>
#include <vector>

#include "engine/well.hpp"

namespace porograph {

/// What a time step did, as far as its length is concerned.
struct StepChange {
  double duration = 0.0;
  double saturation_surprise = 0.0;  ///< Mean over the pores of |saturation - its extrapolation|.
  double mean_pressure = 0.0;
  std::vector<Phases> well_rates;  ///< Surface rates, with efficiency.
};

/// Multiplies the steps of a deck with few cells. There they cost next to nothing, and the grid's
/// own diffusion does not hide their error.
double small_grid_scale(const Grid& grid);
/// The longest step for such a deck. Long steps smear a front well before any well shows it.
double small_grid_step(const Case& model);

/// Chooses time steps that keep backward Euler's local error small in saturation, in mean pressure
/// and in each well's totals, and that land on report dates.
class StepControl {
 public:
  StepControl(double scale, double initial_mean_pressure);

  /// Starts again from a short step, as after a change of controls.
  void restart(double period_length);
  /// The next step, which divides `remaining` evenly.
  double next(double remaining, double longest) const;
  /// Judges a step. If it is too coarse to keep, returns false and shortens the next.
  bool accept(const StepChange& change, std::span<const Well> wells);
  /// Shortens the next step after one that failed. Returns false if it cannot be shorter.
  bool shorten(double duration);

 private:
  double error(const StepChange& change) const;

  double scale_;
  double wanted_ = unlimited;
  bool restarted_ = true;
  StepChange last_;
  double pressure_trend_ = 0.0;
  std::vector<Phases> totals_;
};

}  // namespace porograph
