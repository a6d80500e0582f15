#pragma once

#include <span>
#include <vector>

#include "physics/aquifers.hpp"
#include "transport/saturation_transport.hpp"

namespace porograph {

/// One contact of an aquifer as the pressure equation has it, which is as more storage in its cell.
struct AquiferTerm {
  AquiferInflow inflow;  ///< By the pressure of the cell's oil.
  double shrinkage;      ///< Of the cell's water.
};

/// For the contacts of all aquifers in order, about the cells as they are linearised.
std::vector<AquiferTerm> aquifer_terms(const CellFlows& cells, const State& state, double duration);

/// The water that a solution gives each contact.
std::vector<Supply> aquifer_supplies(std::span<const AquiferTerm> terms,
                                     const PressureSystem& system, const BalancedFlux& flux,
                                     double duration);

/// The aquifers of `state` after they have given those supplies.
std::vector<AquiferState> aquifers_after(const Model& model, const State& state,
                                         std::span<const Supply> supplies, double duration);

}  // namespace porograph
