#include "peers/hypre.hpp"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <mpi.h>

#include <cstdlib>
#include <numeric>

namespace porograph::peers {

struct HypreMatrix::Handles {
  HYPRE_IJMatrix matrix = nullptr;
  HYPRE_IJVector vectors[2] = {};
  HYPRE_ParCSRMatrix rows = nullptr;
  HYPRE_ParVector rhs = nullptr;
  HYPRE_ParVector solution = nullptr;
  std::vector<int> indices;
};

void start_hypre() {
  static const bool started = [] {
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self", 0);
    MPI_Init(nullptr, nullptr);
    std::atexit([] { MPI_Finalize(); });
    return HYPRE_Init() == 0;
  }();
  static_cast<void>(started);
}

HypreMatrix::HypreMatrix(const Matrix& matrix) : handles_(std::make_unique<Handles>()) {
  start_hypre();
  Handles& h = *handles_;
  const int size = matrix.size();
  h.indices.resize(size);
  std::iota(h.indices.begin(), h.indices.end(), 0);
  std::vector<int> lengths(size), none(size);
  for (int row = 0; row < size; ++row) lengths[row] = matrix.start[row + 1] - matrix.start[row];
  HYPRE_IJMatrixCreate(MPI_COMM_WORLD, 0, size - 1, 0, size - 1, &h.matrix);
  HYPRE_IJMatrixSetObjectType(h.matrix, HYPRE_PARCSR);
  HYPRE_IJMatrixSetDiagOffdSizes(h.matrix, lengths.data(), none.data());
  HYPRE_IJMatrixInitialize(h.matrix);
  HYPRE_IJMatrixSetValues(h.matrix, size, lengths.data(), h.indices.data(), matrix.column.data(),
                          matrix.value.data());
  HYPRE_IJMatrixAssemble(h.matrix);
  HYPRE_IJMatrixGetObject(h.matrix, reinterpret_cast<void**>(&h.rows));
  for (HYPRE_IJVector& vector : h.vectors) {
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, 0, size - 1, &vector);
    HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vector);
    HYPRE_IJVectorAssemble(vector);
  }
  HYPRE_IJVectorGetObject(h.vectors[0], reinterpret_cast<void**>(&h.rhs));
  HYPRE_IJVectorGetObject(h.vectors[1], reinterpret_cast<void**>(&h.solution));
}

HypreMatrix::~HypreMatrix() {
  HYPRE_IJMatrixDestroy(handles_->matrix);
  for (HYPRE_IJVector vector : handles_->vectors) HYPRE_IJVectorDestroy(vector);
}

BoomerAmg::BoomerAmg(const HypreMatrix& matrix, HypreSettings settings) {
  HYPRE_Solver amg = nullptr;
  HYPRE_BoomerAMGCreate(&amg);
  HYPRE_BoomerAMGSetCoarsenType(amg, 10);
  HYPRE_BoomerAMGSetInterpType(amg, 6);
  HYPRE_BoomerAMGSetPMaxElmts(amg, 4);
  HYPRE_BoomerAMGSetStrongThreshold(amg, settings.strength);
  HYPRE_BoomerAMGSetAggNumLevels(amg, settings.aggressive_levels);
  HYPRE_BoomerAMGSetAggPMaxElmts(amg, 4);
  HYPRE_BoomerAMGSetCycleRelaxType(amg, 3, 1);
  HYPRE_BoomerAMGSetCycleRelaxType(amg, 4, 2);
  HYPRE_BoomerAMGSetKeepTranspose(amg, 1);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetTol(amg, 0.0);
  const HypreMatrix::Handles& h = *matrix.handles_;
  HYPRE_BoomerAMGSetup(amg, h.rows, h.rhs, h.solution);
  solver_ = amg;
}

BoomerAmg::~BoomerAmg() {
  HYPRE_BoomerAMGDestroy(static_cast<HYPRE_Solver>(solver_));
}

std::vector<double> BoomerAmg::solve(const HypreMatrix& matrix, std::span<const double> rhs,
                                     int iterations, double tolerance) const {
  const HypreMatrix::Handles& h = *matrix.handles_;
  const auto size = static_cast<int>(rhs.size());
  HYPRE_IJVectorSetValues(h.vectors[0], size, h.indices.data(), rhs.data());
  HYPRE_ParVectorSetConstantValues(h.solution, 0.0);

  HYPRE_Solver cg = nullptr;
  HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &cg);
  HYPRE_ParCSRPCGSetMaxIter(cg, iterations);
  HYPRE_ParCSRPCGSetTol(cg, tolerance);
  HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
  const auto already_set_up = [](HYPRE_Solver, HYPRE_ParCSRMatrix, HYPRE_ParVector,
                                 HYPRE_ParVector) { return 0; };
  HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, already_set_up,
                            static_cast<HYPRE_Solver>(solver_));
  HYPRE_ParCSRPCGSetup(cg, h.rows, h.rhs, h.solution);
  HYPRE_ParCSRPCGSolve(cg, h.rows, h.rhs, h.solution);
  HYPRE_ParCSRPCGDestroy(cg);
  HYPRE_ClearAllErrors();  // Stopping at the iteration limit is what was asked.

  std::vector<double> solution(size);
  HYPRE_IJVectorGetValues(h.vectors[1], size, h.indices.data(), solution.data());
  return solution;
}

}  // namespace porograph::peers
