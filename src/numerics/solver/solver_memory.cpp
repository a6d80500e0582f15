#include "numerics/solver/solver_memory.hpp"

#include "core/vectors.hpp"

namespace porograph {

StoredMatrix::StoredMatrix(const PressureSystem& system) : fixed(system.fixed) {
  copy(system.conductance, conductance);
  copy(system.storage, storage);
}

PressureSystem StoredMatrix::system(std::shared_ptr<const Graph> graph) const {
  PressureSystem result(std::move(graph));
  copy(conductance, result.conductance);
  copy(storage, result.storage);
  result.fixed = fixed;
  return result;
}

}  // namespace porograph
