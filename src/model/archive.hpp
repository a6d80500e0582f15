#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "model/aquifer.hpp"
#include "model/moment.hpp"
#include "model/seal.hpp"

// The stored form of a run: the fields below, in this order. Users keep such files, so a change
// here needs a new `state_version`, and a way to read the old.
namespace porograph {

inline constexpr int state_version = 1;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define POROGRAPH_STORED(Type, ...)           \
  template <class Archive>                    \
  void serialize(Archive& archive, Type& x) { \
    archive(__VA_ARGS__);                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

POROGRAPH_STORED(Phases, x.water, x.oil)

POROGRAPH_STORED(FetkovichAquifer, x.productivity, x.capacity)
POROGRAPH_STORED(CarterTracyAquifer, x.time_constant, x.influx_constant, x.dimensionless_time,
                 x.dimensionless_pressure)
POROGRAPH_STORED(Aquifer::Contact, x.cell, x.share)
POROGRAPH_STORED(Aquifer, x.id, x.model, x.datum_depth, x.initial_pressure, x.pvt_region,
                 x.contacts)

POROGRAPH_STORED(Completion, x.cell, x.factor, x.depth, x.number)
POROGRAPH_STORED(RateLimits, x.oil, x.water, x.liquid, x.reservoir)
POROGRAPH_STORED(EconomicLimits, x.least_oil_rate, x.least_liquid_rate, x.most_water_cut,
                 x.workover)
POROGRAPH_STORED(WellSettings, x.name, x.status, x.injector, x.crossflow, x.completions,
                 x.shut_completions, x.head, x.reference_depth, x.efficiency, x.limits,
                 x.pressure_limit, x.observed_rate, x.observed_pressure, x.history_target,
                 x.matches_observed_voidage, x.group, x.under_group_control, x.guide_rate,
                 x.guide_kind, x.economic, x.status_when_closed, x.tracer_concentration)
POROGRAPH_STORED(GroupSettings, x.name, x.parent, x.efficiency, x.production, x.injection,
                 x.voidage_fraction, x.reinjection_fraction)
POROGRAPH_STORED(Controls, x.wells, x.groups, x.history_target)

POROGRAPH_STORED(WellFlow, x.produced, x.injected, x.reservoir_produced, x.reservoir_injected,
                 x.tracer_produced, x.tracer_injected)
POROGRAPH_STORED(CompletionState, static_cast<Completion&>(x), x.blocked, x.conductance, x.pressure,
                 x.flux, x.rate)
POROGRAPH_STORED(Connection, x.cell, x.total)
POROGRAPH_STORED(Closure, x.well, x.completions)
POROGRAPH_STORED(WellState, x.status, x.control, x.pressure, x.efficiency, x.rate, x.total,
                 x.observed_total, x.completions, x.connections, x.closure, x.mode, x.allowed,
                 x.flow, x.yield, x.yield_error)
POROGRAPH_STORED(GroupState, x.total, x.observed_total)
POROGRAPH_STORED(AquiferState, x.initial_pressure, x.pressure, x.rate, x.total)
POROGRAPH_STORED(Pace, x.wanted, x.pressure_trend)

POROGRAPH_STORED(PressureHistory, x.length, x.differences)
POROGRAPH_STORED(StoredMatrix, x.conductance, x.storage, x.fixed)
POROGRAPH_STORED(SolverMemory, x.tree, x.hierarchy, x.coefficients, x.iterations_since_rebuild,
                 x.iterations_since_update, x.bound_per_gain)
POROGRAPH_STORED(OrderMemory, x.levels, x.fresh_revisits, x.wasted_revisits)
POROGRAPH_STORED(PreconditionerChoice, x.rival, x.longest_step, x.mean_saving, x.regret)

/// The part of a State, constant or not, that does not grow with the grid.
template <class Archive, class AnyState>
void serialize_small(Archive& archive, AnyState& x) {
  archive(x.time, x.controls, x.mean_pressure, x.wells, x.groups, x.aquifers, x.last_step,
          x.upwind_in_doubt, x.pace, x.preconditioner);
}

/// The rest of it.
template <class Archive, class AnyState>
void serialize_large(Archive& archive, AnyState& x) {
  archive(x.pressure, x.saturation, x.in_place, x.tracer_concentration, x.saturation_change, x.flux,
          x.history, x.solver, x.order);
}

template <class Archive>
void serialize(Archive& archive, State& x) {
  serialize_small(archive, x);
  serialize_large(archive, x);
}

POROGRAPH_STORED(Steering, x.controls, x.planned, x.entered)
POROGRAPH_STORED(Moment, x.state, x.steering)

/// What `write(archive)` stores, sealed as that `kind`.
template <class Write>
std::string archived(std::string_view kind, const Write& write) {
  std::ostringstream stream;
  {
    cereal::PortableBinaryOutputArchive archive(stream);
    write(archive);
  }
  return sealed(kind, state_version, stream.view());
}

/// Calls `read(archive)` on such bytes. Throws InputError as `unsealed` does.
template <class Read>
void read_archive(std::string_view kind, std::string_view bytes, const Read& read) {
  std::istringstream stream{std::string(unsealed(kind, state_version, bytes))};
  cereal::PortableBinaryInputArchive archive(stream);
  read(archive);
}

}  // namespace porograph
