#pragma once

#include <span>
#include <vector>

#include "core/memory.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// A flux that balances on every free node to rounding. Only a Balancer makes one, and transport
/// takes nothing else.
class BalancedFlux {
 public:
  /// For each edge, positive from `from` to `to`.
  const LargeVector<double>& edges() const { return edges_; }
  /// What each node takes into storage.
  const LargeVector<double>& stored() const { return stored_; }

 private:
  friend class Balancer;
  LargeVector<double> edges_;
  LargeVector<double> stored_;
};

/// What is proven of a pressure p and a balanced flux F. With stars for the exact solution,
///
///     |F - F*|^2 in W^-1  +  |p - p*|^2 in A  =  |F - W (B'p + g)|^2 in W^-1  =  bound^2
///
/// (Prager and Synge). It covers one discrete solve, and no grid, time-step or geological error.
struct Certificate {
  double bound = 0.0;
  double flux_norm = 0.0;  ///< |F| in W^-1.
  /// bound / (flux_norm - bound), which bounds |F - F*| / |F*|; infinite if that is not positive.
  double relative_bound = 0.0;
};

/// `relative_bound` as above, with the denominator kept at or above `flux_floor`.
double relative_bound(double bound, double flux_norm, double flux_floor);

/// The certificate of a pressure, whose fixed nodes are at their values, and a balanced flux.
Certificate prove(const PressureSystem& system, std::span<const double> pressure,
                  const BalancedFlux& flux);

/// The judgement of a pressure, and perhaps a flux, from anywhere.
struct Verdict : Certificate {
  BalancedFlux flux;               ///< The flux that the bound is about.
  bool rebalanced = false;         ///< Whether a flux was given that did not balance.
  double continuity_defect = 0.0;  ///< Of the flux given, or else of `flux`.
  double residual = 0.0;           ///< The paper's eq. 6.
};

class Balancer;

/// Certifies `pressure` with `flux`, or with its own Darcy flux if that is empty. Fixed nodes are
/// taken at their fixed values. Throws InputError for a wrong size or a value that is not finite.
/// `balancer` must be up to date with `system`.
Verdict certify(const PressureSystem& system, Balancer& balancer, std::span<const double> pressure,
                std::span<const double> flux = {});
Verdict certify(const PressureSystem& system, std::span<const double> pressure,
                std::span<const double> flux = {});

}  // namespace porograph
