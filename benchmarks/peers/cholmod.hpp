#pragma once

#include <memory>
#include <span>
#include <vector>

#include "peers/linear_system.hpp"

namespace porograph::peers {

/// CHOLMOD's sparse Cholesky, with its own choice of ordering.
class Cholmod {
 public:
  /// Orders and analyses the pattern.
  explicit Cholmod(const Matrix& matrix);
  ~Cholmod();
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;

  /// Factors a matrix of that pattern, and solves.
  std::vector<double> solve(const Matrix& matrix, std::span<const double> rhs);

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace porograph::peers
