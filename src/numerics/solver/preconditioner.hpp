#pragma once

#include <span>
#include <vector>

#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// An approximate inverse of A. It depends on nothing but the matrices of its last `rebuild` and
/// its last `update`.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  /// Sets up from nothing. `floating_roots` are the Balancer's.
  virtual void rebuild(const PressureSystem& system, std::span<const Index> floating_roots) = 0;
  /// Takes in new coefficients, with the same graph and fixed nodes.
  virtual void update(const PressureSystem& system, std::span<const Index> floating_roots) = 0;
  /// correction = about A^-1 residual, zero on fixed nodes.
  virtual void apply(std::span<const double> residual, std::span<double> correction) = 0;
  /// The iterations after which it pays to rebuild: a new tree and hierarchy cost about 25, and old
  /// ones a little on each.
  virtual int lifetime() const { return 400; }
};

/// The inverse of A's diagonal, as in the paper.
class Jacobi final : public Preconditioner {
 public:
  explicit Jacobi(const PressureSystem& system) { update(system, {}); }

  void rebuild(const PressureSystem& system, std::span<const Index> roots) override {
    update(system, roots);
  }
  void update(const PressureSystem& system, std::span<const Index> floating_roots) override;
  void apply(std::span<const double> residual, std::span<double> correction) override;

 private:
  LargeVector<double> inverse_diagonal_;
};

}  // namespace porograph
