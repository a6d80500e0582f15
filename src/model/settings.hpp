#pragma once

#include "core/units.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph {

/// How closely a time step solves its equations, and how long it may be.
struct Settings {
  // Pressure.
  double tolerance = default_tolerance;  ///< The largest relative flux bound that a step may carry.
  /// The equation is linearised again if a fluid property, or the wells' flow, moved by this share.
  double linearisation_tolerance = 5e-3;
  int most_linearisations = 6;

  // Wells.
  double target_tolerance = 2e-3;  ///< The share by which the balanced flux may miss a rate target.
  int most_retargets = 12;         ///< Solves of one linearisation, for rates that have changed.
  int most_transports = 8;         ///< Passes of one step, for surface rates that transport missed.
  /// A step this short is kept even if a well still misses its target.
  double short_step = 0.1 * units::day;
  /// In one step. A well at the very edge of two modes would switch for ever, to no effect.
  int most_switches = 6;

  // Transport.
  /// A node is solved again when its neighbours have changed this share of its volume. Capillary
  /// pressure magnifies an error in saturation.
  float settled_share = 2e-3F;
  float capillary_settled_share = 5e-4F;
  /// Newton's last step in a node's saturation is taken on the tangent if it is no longer than
  /// this.
  float first_sweep_step = 1e-2F;
  float later_sweep_step = 1e-3F;
  int most_sweeps = 2000;
  double most_revisits = 100.0;  ///< For each node, before the step is cut.

  // Time steps.
  double step_scale = 1.0;  ///< Multiplies them; at most 1.
  /// The local errors that a step aims for: in mean saturation, in mean pressure relative to
  /// itself, and in a well's totals relative to its liquid so far.
  double saturation_target = 1.2e-2;
  double pressure_target = 2e-3;
  double total_target = 2e-2;
  double rejected_error = 9.0;  ///< A step whose error is this many times its aim is taken again.
  double largest_growth = 2.5;
  double shortest_accurate_step = 0.01 * units::day;  ///< Accuracy alone never asks for less.
  double shortest_step = 1e-6 * units::day;

  /// Solves each step so closely that results change smoothly with the inputs, as finite
  /// differences need. The steps themselves are as long as ever.
  static Settings strict();

  /// Throws InputError.
  void validate() const;
};

}  // namespace porograph
