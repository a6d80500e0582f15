#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/index.hpp"
#include "model/phases.hpp"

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

/// The limit that binds a well.
enum class WellControl { none, pressure, oil, water, liquid, reservoir, group };

/// The four limits of a set, with what each measures.
struct KindOfLimit {
  double RateLimits::*limit;
  RateKind kind;
  WellControl control;
};
inline constexpr KindOfLimit kinds_of_limit[] = {
    {&RateLimits::oil, RateKind::oil, WellControl::oil},
    {&RateLimits::water, RateKind::water, WellControl::water},
    {&RateLimits::liquid, RateKind::liquid, WellControl::liquid},
    {&RateLimits::reservoir, RateKind::reservoir, WellControl::reservoir}};

/// What one well is told. Injectors inject water.
struct WellSettings {
  std::string name{};
  WellStatus status = WellStatus::shut;
  bool injector = false;
  bool crossflow = true;
  std::vector<Completion> completions{};  ///< The open ones, from heel to toe.
  std::vector<Completion> shut_completions{};
  std::array<int, 2> head{-1, -1};  ///< i and j, counted from 0, once it is drilled.
  double reference_depth = 0.0;
  double efficiency = 1.0;  ///< WEFAC: the share of time that it flows.

  RateLimits limits{};
  double pressure_limit = 0.0;  ///< Bottom-hole: a producer's least, an injector's most.
  /// WCONHIST and WCONINJH: the observed surface rates and pressure, for the history vectors.
  Phases observed_rate{};
  double observed_pressure = 0.0;
  WellControl history_target = WellControl::none;  ///< Which of those binds; none in prediction.
  /// WCONHIST on RESV: the reservoir limit is the reservoir volume of `observed_rate`.
  bool matches_observed_voidage = false;

  Index group = 0;
  bool under_group_control = true;
  std::optional<double> guide_rate{};  ///< WGRUPCON; by default the well's potential.
  RateKind guide_kind = RateKind::oil;

  EconomicLimits economic{};
  WellStatus status_when_closed = WellStatus::shut;  ///< After an economic limit.
  std::vector<double>
      tracer_concentration{};  ///< For each tracer, in injected water; may be empty.
  bool operator==(const WellSettings&) const = default;
};

/// What one group is told. Its limits bind the sum over all the wells below it.
struct GroupSettings {
  std::string name = "FIELD";
  Index parent = no_index;
  double efficiency = 1.0;  ///< GEFAC.
  RateLimits production{};
  RateLimits injection{};
  double voidage_fraction = unlimited;      ///< VREP: injected over produced reservoir volume.
  double reinjection_fraction = unlimited;  ///< REIN: injected over produced water.
  bool operator==(const GroupSettings&) const = default;
};

/// What all wells and groups are told. The field is group 0, and a well not yet drilled is shut.
struct Controls {
  std::vector<WellSettings> wells{};
  std::vector<GroupSettings> groups{GroupSettings{}};
  /// WHISTCTL: the `history_target` of producers whose rates are observed from here on.
  WellControl history_target = WellControl::none;

  /// A well's own efficiency times that of all the groups above it.
  double efficiency(const WellSettings& well) const {
    double product = well.efficiency;
    for (Index at = well.group; at != no_index; at = groups[at].parent)
      product *= groups[at].efficiency;
    return product;
  }
  bool operator==(const Controls& other) const {
    return this == &other || (wells == other.wells && groups == other.groups &&
                              history_target == other.history_target);
  }
};

}  // namespace porograph
