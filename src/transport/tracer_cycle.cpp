#include "transport/tracer_cycle.hpp"

#include <fmt/core.h>

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>

#include "core/error.hpp"

namespace porograph {
namespace {

using Matrix = Eigen::SparseMatrix<double>;

/// LU comes first up to the one size, and is the last resort up to the other. In three dimensions
/// its cost grows as the square of the size.
constexpr Index quick_to_factor = 2000;
constexpr Index largest_factored = 40'000;
constexpr int most_iterations = 400;

/// One Gauss-Seidel sweep, as Eigen takes a preconditioner.
struct Sweep {
  Matrix lower;
  Eigen::VectorXd solve(const Eigen::VectorXd& residual) const {
    return lower.triangularView<Eigen::Lower>().solve(residual);
  }
  template <class Any>
  void compute(const Any& matrix) {
    lower = matrix.template triangularView<Eigen::Lower>();
  }
  static Eigen::ComputationInfo info() { return Eigen::Success; }
};

bool iterate(const Matrix& matrix, const Eigen::MatrixXd& load, Eigen::MatrixXd& solution) {
  Eigen::BiCGSTAB<Matrix, Sweep> solver(matrix);
  solver.setTolerance(1e-13).setMaxIterations(most_iterations);
  for (Eigen::Index tracer = 0; tracer < load.cols(); ++tracer) {
    const Eigen::VectorXd guess = solution.col(tracer);
    const Eigen::VectorXd found = solver.solveWithGuess(load.col(tracer), guess);
    if (solver.info() != Eigen::Success && !load.col(tracer).isZero(0.0)) return false;
    solution.col(tracer) = found;
  }
  return true;
}

}  // namespace

void solve_stubborn_cycle(const FlowOrder& order, FlowOrder::Cycle cycle,
                          std::span<const double> supply, std::span<const double> removal,
                          std::span<const Tracers> given, std::span<Tracers> values) {
  using Row = Eigen::Matrix<double, 1, tracers_per_sweep>;
  const Index size = cycle.end - cycle.begin;
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::MatrixXd load(size, tracers_per_sweep), solution(size, tracers_per_sweep);
  for (Index row = 0; row < size; ++row) {
    const Index place = cycle.begin + row;
    entries.emplace_back(row, row, removal[place] + order.outflow(place));
    solution.row(row) = Row::Map(values[place].data());
    load.row(row) = supply[place] * Row::Map(given[row].data());
    for (const FlowOrder::Inflow& inflow : order.inflows(place)) {
      if (inflow.from >= cycle.begin) {
        entries.emplace_back(row, inflow.from - cycle.begin, -inflow.rate);
      } else {
        load.row(row) += inflow.rate * Row::Map(values[inflow.from].data());
      }
    }
  }

  Matrix matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  if (size <= quick_to_factor || !iterate(matrix, load, solution)) {
    if (size > largest_factored) {
      throw ConvergenceError(
          fmt::format("tracers do not settle in a loop of {} cells that fluid goes round with "
                      "little inflow; choose a later date",
                      size));
    }
    const Eigen::SparseLU<Matrix> factors(matrix);
    if (factors.info() != Eigen::Success) return;
    solution = factors.solve(load);
  }
  for (Index row = 0; row < size; ++row)
    Row::Map(values[cycle.begin + row].data()) = solution.row(row);
}

}  // namespace porograph
