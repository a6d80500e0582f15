#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "case/fluids.hpp"
#include "core/index.hpp"

namespace porograph {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// A stopped well is closed at the surface but may carry fluid between layers; a shut one does not.
enum class WellStatus { open, stopped, shut };

/// An open perforation: flux = factor * total mobility * (cell pressure - wellbore pressure).
struct Completion {
  Index cell = 0;
  double factor = 0.0;  ///< m^3, with any multiplier applied.
  double depth = 0.0;
  int number = 0;  ///< Completions that share a number close together in a workover.
  bool operator==(const Completion&) const = default;
};

/// Upper limits on rates, in m^3/s, of production or injection alike. The tightest one binds.
struct RateLimits {
  double oil = unlimited;
  double water = unlimited;
  double liquid = unlimited;
  double reservoir = unlimited;  ///< Reservoir volume at the field's mean pressure.
  bool operator==(const RateLimits&) const = default;
};

/// WECON: checked at the end of each time step.
struct EconomicLimits {
  enum class Workover { none, worst_completion, worst_and_below, well };
  double least_oil_rate = 0.0;
  double least_liquid_rate = 0.0;
  double most_water_cut = unlimited;
  Workover workover = Workover::none;  ///< What a high water cut closes.
  bool operator==(const EconomicLimits&) const = default;
};

/// What a guide rate or a group's target measures.
enum class RateKind { oil, water, liquid, reservoir };

/// One well during one period. Injectors inject water.
struct WellSettings {
  WellStatus status = WellStatus::shut;
  bool injector = false;
  bool crossflow = true;
  std::vector<Completion> completions;  ///< The open ones, from heel to toe.
  double reference_depth = 0.0;
  double efficiency = 1.0;  ///< WEFAC: the share of time that it flows.

  RateLimits limits;
  double pressure_limit = 0.0;  ///< Bottom-hole: a producer's least, an injector's most.
  /// WCONHIST and WCONINJH: the observed surface rates and pressure, for the history vectors.
  Phases observed_rate;
  double observed_pressure = 0.0;
  /// WCONHIST on RESV: the reservoir limit is the reservoir volume of `observed_rate`.
  bool matches_observed_voidage = false;

  Index group = 0;
  bool under_group_control = true;
  std::optional<double> guide_rate;  ///< WGRUPCON; by default the well's potential.
  RateKind guide_kind = RateKind::oil;

  EconomicLimits economic;
  WellStatus status_when_closed = WellStatus::shut;  ///< After an economic limit.
  std::vector<double> tracer_concentration;  ///< For each tracer, in injected water; may be empty.
  bool operator==(const WellSettings&) const = default;
};

/// One group during one period. Its limits bind the sum over all the wells below it.
struct GroupSettings {
  Index parent = no_index;
  double efficiency = 1.0;  ///< GEFAC.
  RateLimits production;
  RateLimits injection;
  double voidage_fraction = unlimited;      ///< VREP: injected over produced reservoir volume.
  double reinjection_fraction = unlimited;  ///< REIN: injected over produced water.
  bool operator==(const GroupSettings&) const = default;
};

/// All wells and groups, in the order of the schedule's names. A well not yet drilled is shut.
struct Operations {
  std::vector<WellSettings> wells;
  std::vector<GroupSettings> groups{GroupSettings{}};
  bool operator==(const Operations&) const = default;
};

/// The time up to one report date.
struct Period {
  double end = 0.0;                              ///< Seconds since the start.
  std::shared_ptr<const Operations> operations;  ///< Shared by periods between which none changes.
  /// Wells that the deck opens at the start of this period, which undoes an economic closure.
  std::vector<Index> reopened_wells;
  double longest_step = unlimited;  ///< Seconds.
};

struct Schedule {
  std::vector<std::string> well_names;
  std::vector<std::string> group_names{"FIELD"};  ///< The field is group 0.
  std::vector<Period> periods;
};

}  // namespace porograph
