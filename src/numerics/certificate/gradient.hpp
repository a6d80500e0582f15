#pragma once

#include <span>
#include <vector>

#include "numerics/certificate/balancer.hpp"

// Derivatives for training a model on the bound. `balancer` must be up to date with `system`.
namespace porograph {

/// Turns a gradient with respect to a tree-balanced flux into one with respect to the raw flux.
std::vector<double> balance_gradient(const PressureSystem& system, Balancer& balancer,
                                     std::span<const double> gradient);

struct BoundGradient {
  double bound = 0.0;
  std::vector<double> pressure{};
  std::vector<double> flux{};  ///< Empty if no flux was given.
};

/// The bound that `certify` gives, and its derivatives, which are zero where the bound is.
BoundGradient bound_gradient(const PressureSystem& system, Balancer& balancer,
                             std::span<const double> pressure, std::span<const double> flux = {});

}  // namespace porograph
