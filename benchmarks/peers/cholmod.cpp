#include "peers/cholmod.hpp"

#include <cholmod.h>

namespace porograph::peers {
namespace {

cholmod_sparse view(const Matrix& matrix) {
  cholmod_sparse result{};
  result.nrow = result.ncol = matrix.size();
  result.nzmax = matrix.value.size();
  result.p = const_cast<int*>(matrix.start.data());
  result.i = const_cast<int*>(matrix.column.data());
  result.x = const_cast<double*>(matrix.value.data());
  result.stype = 1;
  result.xtype = CHOLMOD_REAL;
  result.packed = 1;
  return result;
}

}  // namespace

struct Cholmod::Handles {
  cholmod_common common;
  cholmod_factor* factor;
};

Cholmod::Cholmod(const Matrix& matrix) : handles_(std::make_unique<Handles>()) {
  cholmod_start(&handles_->common);
  cholmod_sparse sparse = view(matrix);
  handles_->factor = cholmod_analyze(&sparse, &handles_->common);
}

Cholmod::~Cholmod() {
  cholmod_free_factor(&handles_->factor, &handles_->common);
  cholmod_finish(&handles_->common);
}

std::vector<double> Cholmod::solve(const Matrix& matrix, std::span<const double> rhs) {
  cholmod_sparse sparse = view(matrix);
  cholmod_factorize(&sparse, handles_->factor, &handles_->common);
  cholmod_dense dense{};
  dense.nrow = dense.nzmax = dense.d = rhs.size();
  dense.ncol = 1;
  dense.x = const_cast<double*>(rhs.data());
  dense.xtype = CHOLMOD_REAL;
  cholmod_dense* found = cholmod_solve(CHOLMOD_A, handles_->factor, &dense, &handles_->common);
  const auto* values = static_cast<const double*>(found->x);
  std::vector<double> solution(values, values + rhs.size());
  cholmod_free_dense(&found, &handles_->common);
  return solution;
}

}  // namespace porograph::peers
