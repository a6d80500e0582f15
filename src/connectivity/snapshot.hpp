#pragma once

#include <memory>

#include "engine/simulation.hpp"
#include "results/finished_run.hpp"

namespace porograph {

/// The last time step's flux as it is. Of the system, only the graph is taken.
FlowSnapshot snapshot_of(const Simulation& simulation);

/// The flow of the last time step, solved again to a relative bound.
FlowSnapshot present_flow(const Simulation& simulation, double bound);

/// The flow that a case's first controls lead to, on its initial saturation. It is steady where
/// wells on pressure control can take up the difference between injection and production; elsewhere
/// the wells keep their rates and all the pore volume takes up the difference evenly.
FlowSnapshot initial_flow(const std::shared_ptr<const Case>& model, double bound);

/// The same for a deck's single-phase stand-in, with the controls of any period.
FlowSnapshot single_phase_flow(const Case& model, std::size_t period, double bound);

}  // namespace porograph
