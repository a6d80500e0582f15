#pragma once

#include <mutex>
#include <optional>

#include "convert.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph::python {

/// A pressure equation that never changes, with the tree and the hierarchy that its calls share.
class System {
 public:
  explicit System(PressureSystem system) : equation(std::move(system)) {}

  const PressureSystem equation;

  /// Runs `work` without the GIL, one call at a time. Only there may the two below be used.
  template <class Work>
  auto alone(const Work& work) {
    const nb::gil_scoped_release unlock;
    const std::lock_guard lock(mutex_);
    return work();
  }
  Balancer& balancer() { return balancer_ ? *balancer_ : balancer_.emplace(equation); }
  PressureSolver& solver() { return solver_; }

 private:
  std::mutex mutex_;
  std::optional<Balancer> balancer_;
  PressureSolver solver_;
};

}  // namespace porograph::python
