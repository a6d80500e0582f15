#pragma once

#include <span>
#include <vector>

#include "numerics/graph/pressure_system.hpp"

namespace porograph::peers {

/// A, in compressed rows with the diagonal first. Fixed nodes have a row of their own.
struct Matrix {
  explicit Matrix(const PressureSystem& system);

  int size() const { return static_cast<int>(start.size()) - 1; }

  std::vector<int> start;
  std::vector<int> column;
  std::vector<double> value;
};

/// b - A p, which the peers solve for a correction to `pressure`.
std::vector<double> residual(const PressureSystem& system, std::span<const double> pressure);

/// |a - b| in A.
double distance(const PressureSystem& system, std::span<const double> a, std::span<const double> b);

}  // namespace porograph::peers
