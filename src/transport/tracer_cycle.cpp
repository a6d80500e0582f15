#include "transport/tracer_cycle.hpp"

#include <Eigen/SparseLU>

namespace porograph {

void solve_cycle_directly(const FlowOrder& order, FlowOrder::Cycle cycle,
                          std::span<const double> supply, std::span<const double> removal,
                          std::span<const Tracers> given, std::span<Tracers> values) {
  using Row = Eigen::Matrix<double, 1, tracers_per_sweep>;
  const Index size = cycle.end - cycle.begin;
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::MatrixXd load(size, tracers_per_sweep);
  for (Index row = 0; row < size; ++row) {
    const Index place = cycle.begin + row;
    entries.emplace_back(row, row, removal[place] + order.outflow(place));
    load.row(row) = supply[place] * Row::Map(given[row].data());
    for (const FlowOrder::Inflow& inflow : order.inflows(place)) {
      if (inflow.from >= cycle.begin) {
        entries.emplace_back(row, inflow.from - cycle.begin, -inflow.rate);
      } else {
        load.row(row) += inflow.rate * Row::Map(values[inflow.from].data());
      }
    }
  }

  Eigen::SparseMatrix<double> matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseLU<Eigen::SparseMatrix<double>> factors(matrix);
  if (factors.info() != Eigen::Success) return;
  const Eigen::MatrixXd solution = factors.solve(load);
  for (Index row = 0; row < size; ++row)
    Row::Map(values[cycle.begin + row].data()) = solution.row(row);
}

}  // namespace porograph
