#include "numerics/solver/many_loads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "numerics/solver/lane_multigrid.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph {
namespace {

constexpr std::size_t width = LaneMultigrid::width;
struct alignas(64) Doubles : std::array<double, width> {};
using Row = LaneMultigrid::Row;

/// Fewer loads than this are quicker one at a time.
constexpr std::size_t fewest_for_lanes = 3;
/// Batches run at once only up to this many nodes in all, about 2 GB.
constexpr std::size_t most_nodes_at_once = 4'000'000;
constexpr int most_iterations = 2000;
/// Added to residuals of order 1, so that far from a load they do not become subnormal.
constexpr double residual_floor = 1e-22;

template <class Step>
void each_lane(const Step& step) {
#pragma omp simd
  for (std::size_t n = 0; n < width; ++n) step(n);
}

/// Flexible conjugate gradients on eight loads at once.
struct Iteration {
  LargeVector<Doubles> pressure, residual, direction, image;
  Doubles curvature{};

  POROGRAPH_KERNEL void scale_residual(std::span<const double> diagonal,
                                       std::span<Row> scaled) const {
    for (std::size_t i = 0; i < residual.size(); ++i) {
      const double factor = diagonal[i] > 0.0 ? 1.0 / diagonal[i] : 0.0;
      const double floor = diagonal[i] > 0.0 ? residual_floor : 0.0;
      each_lane([&](std::size_t n) {
        scaled[i][n] = static_cast<float>(factor * residual[i][n] + floor);
      });
    }
  }

  /// Steps along a correction in the lanes where `active` is 1. Returns each squared error's fall.
  POROGRAPH_KERNEL Doubles step(const PressureSystem& system, std::span<const Row> correction,
                                const Doubles& active) {
    Doubles kept{}, slope{}, length{};
    for (std::size_t i = 0; i < image.size(); ++i) {
      each_lane([&](std::size_t n) { kept[n] -= correction[i][n] * image[i][n]; });
    }
    each_lane([&](std::size_t n) {
      kept[n] = curvature[n] > 0.0 ? active[n] * kept[n] / curvature[n] : 0.0;
    });
    for (std::size_t i = 0; i < image.size(); ++i) {
      each_lane([&](std::size_t n) {
        direction[i][n] = correction[i][n] + kept[n] * direction[i][n];
        slope[n] += direction[i][n] * residual[i][n];
        image[i][n] = 0.0;
      });
    }
    multiply(system);
    each_lane([&](std::size_t n) {
      length[n] = curvature[n] > 0.0 ? active[n] * slope[n] / curvature[n] : 0.0;
    });
    for (std::size_t i = 0; i < image.size(); ++i) {
      each_lane([&](std::size_t n) {
        pressure[i][n] += length[n] * direction[i][n];
        residual[i][n] -= length[n] * image[i][n];
      });
    }
    each_lane([&](std::size_t n) { length[n] *= slope[n]; });
    return length;
  }

  void multiply(const PressureSystem& system) {
    Doubles energy{};
    const auto edges = system.graph->edges();
    for (std::size_t e = 0; e < edges.size(); ++e) {
      const Edge edge = edges[e];
      const double conductance = system.conductance[e];
      each_lane([&](std::size_t n) {
        const double drop = direction[edge.from][n] - direction[edge.to][n];
        image[edge.from][n] += conductance * drop;
        image[edge.to][n] -= conductance * drop;
        energy[n] += conductance * drop * drop;
      });
    }
    curvature = energy;
  }
};

/// One thread's means to solve batches of loads.
class BatchSolver {
 public:
  BatchSolver(const PressureSystem& system, const LaneMultigrid& multigrid, Balancer balancer,
              double bound)
      : system_(system),
        multigrid_(multigrid),
        balancer_(std::move(balancer)),
        work_(multigrid.make_work()),
        bound_(bound),
        pressure_(system.node_count()),
        residual_(system.node_count()) {}

  /// The bound is dear, so it is taken only when the last step's gain suggests that it is met.
  int solve(std::span<const Load> loads, LoadTaker take) {
    start(loads);
    Doubles active{}, bound_per_gain{};
    std::fill_n(active.begin(), loads.size(), 1.0);
    bound_per_gain.fill(2.0);
    for (int iteration = 1; iteration <= most_iterations; ++iteration) {
      iteration_.scale_residual(multigrid_.diagonal(), work_[0].rhs);
      multigrid_.apply(work_);
      const Doubles fall = iteration_.step(system_, work_[0].solution, active);
      for (std::size_t n = 0; n < loads.size(); ++n) {
        const double gain = unit_[n] * std::sqrt(fall[n]);
        if (active[n] == 0.0 || bound_per_gain[n] * gain > bound_) continue;
        const double bound = certify(n, loads[n]);
        bound_per_gain[n] = bound / gain;
        if (!(bound <= bound_)) continue;
        active[n] = 0.0;
        take(n, pressure_, bound);
      }
      if (std::ranges::max(active) == 0.0) return iteration;
    }
    throw ConvergenceError(fmt::format(
        "the bound was not met in {} iterations; choose a larger one", most_iterations));
  }

 private:
  /// Each lane is scaled to pressures of order 1.
  void start(std::span<const Load> loads) {
    for (auto* values :
         {&iteration_.pressure, &iteration_.residual, &iteration_.direction, &iteration_.image}) {
      values->assign(pressure_.size(), Doubles{});
    }
    iteration_.curvature = unit_ = {};
    for (std::size_t n = 0; n < loads.size(); ++n) {
      for (const auto& [node, value] : loads[n].entries)
        unit_[n] = std::max(unit_[n], std::abs(value) / multigrid_.diagonal()[node]);
      for (const auto& [node, value] : loads[n].entries)
        iteration_.residual[node][n] += value == 0.0 ? 0.0 : value / unit_[n];
    }
  }

  /// From the true residual, not the one that the recurrence keeps.
  double certify(std::size_t lane, const Load& load) {
    for (std::size_t i = 0; i < pressure_.size(); ++i)
      pressure_[i] = unit_[lane] * iteration_.pressure[i][lane];
    system_.multiply(pressure_, residual_);
    for (const auto& [node, value] : load.entries) residual_[node] -= value;
    return std::sqrt(balancer_.energy(residual_));
  }

  const PressureSystem& system_;
  const LaneMultigrid& multigrid_;
  Balancer balancer_;
  LaneMultigrid::Work work_;
  double bound_;
  Iteration iteration_;
  Doubles unit_{};
  LargeVector<double> pressure_, residual_;
};

int solve_one_by_one(PressureSystem& system, std::span<const Load> loads, double bound,
                     LoadTaker take) {
  constexpr double rough = 0.3;  // Enough to learn the flux norm that tolerances are relative to.
  PressureSolver solver;
  int iterations = 0;
  for (std::size_t n = 0; n < loads.size(); ++n) {
    loads[n].write(system.source);
    const PressureSolution& solution = solver.solve_again(system, rough);
    for (iterations += solution.iterations; solution.certificate.bound > bound;
         iterations += solution.iterations) {
      solver.solve_again(system, 0.9 * bound / solution.certificate.flux_norm, solution.pressure);
    }
    take(n, solution.pressure, solution.certificate.bound);
  }
  return iterations;
}

}  // namespace

double Load::total() const {
  double sum = 0.0;
  for (const auto& [node, value] : entries) sum += value;
  return sum;
}

double Load::times(std::span<const double> pressure) const {
  double sum = 0.0;
  for (const auto& [node, value] : entries) sum += value * pressure[node];
  return sum;
}

void Load::write(std::span<double> source) const {
  std::ranges::fill(source, 0.0);
  for (const auto& [node, value] : entries) source[node] += value;
}

int solve_loads(PressureSystem& system, std::span<const Load> loads, double bound, LoadTaker take) {
  if (loads.size() < fewest_for_lanes) return solve_one_by_one(system, loads, bound, take);
  const LaneMultigrid multigrid(system);
  const Balancer balancer(system);
  const std::size_t workers = std::min<std::size_t>({(loads.size() + width - 1) / width,
                                                     static_cast<std::size_t>(thread_count()),
                                                     most_nodes_at_once / system.node_count() + 1});
  std::atomic<std::size_t> next = 0;
  std::atomic<int> iterations = 0;
  parallel_for(workers, [&](std::size_t) {
    BatchSolver solver(system, multigrid, balancer, bound);
    for (std::size_t first = 0; (first = next.fetch_add(width)) < loads.size();) {
      iterations += solver.solve(loads.subspan(first, std::min(width, loads.size() - first)),
                                 [&](std::size_t n, std::span<const double> pressure,
                                     double reached) { take(first + n, pressure, reached); });
    }
  });
  return iterations;
}

}  // namespace porograph
