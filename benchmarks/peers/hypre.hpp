#pragma once

#include <memory>
#include <span>
#include <vector>

#include "peers/linear_system.hpp"

namespace porograph::peers {

/// HMIS coarsening, extended+i interpolation with four entries a row, and Gauss-Seidel forwards and
/// then backwards, with the two settings that matter most for speed left open.
struct HypreSettings {
  double strength = 0.25;
  int aggressive_levels = 0;
};
inline constexpr HypreSettings hypre_candidates[] = {{0.25, 0}, {0.5, 0}, {0.25, 1}, {0.5, 1}};

/// Starts MPI, once; call it before timing anything.
void start_hypre();

/// A matrix in hypre's form.
class HypreMatrix {
 public:
  explicit HypreMatrix(const Matrix& matrix);
  ~HypreMatrix();
  HypreMatrix(const HypreMatrix&) = delete;
  HypreMatrix& operator=(const HypreMatrix&) = delete;

 private:
  friend class BoomerAmg;
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

/// BoomerAMG, set up on a matrix that must outlive it, as the preconditioner of hypre's CG.
class BoomerAmg {
 public:
  BoomerAmg(const HypreMatrix& matrix, HypreSettings settings);
  ~BoomerAmg();
  BoomerAmg(const BoomerAmg&) = delete;
  BoomerAmg& operator=(const BoomerAmg&) = delete;

  /// From zero, for `iterations` or until the relative residual is `tolerance`. The matrix may be a
  /// later one than that of the set-up.
  std::vector<double> solve(const HypreMatrix& matrix, std::span<const double> rhs, int iterations,
                            double tolerance = 0.0) const;

 private:
  void* solver_;
};

}  // namespace porograph::peers
