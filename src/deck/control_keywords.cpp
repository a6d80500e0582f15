#include "deck/control_keywords.hpp"

#include <fmt/core.h>

namespace porograph::deck {
namespace {

/// A keyword whose records are for one well or group.
class Keywords {
 public:
  Keywords(std::string_view name, const UnitSystem& units) : name_(name), units_(units) {}

  template <class... Items>
  void add(std::string_view keyword, const Items&... items) {
    text += fmt::format("{}\n '{}'", keyword, name_);
    ((text += fmt::format(" {}", items)), ...);
    text += " /\n/\n";
  }

  static std::string limit(double value, double unit = 1.0) {
    return value == unlimited ? "1*" : fmt::format("{}", value / unit);
  }
  std::string rate(double value) const { return limit(value, rate_unit(units_)); }
  std::string pressure(double value) const {
    return limit(value > 0.0 ? value : unlimited, units_.pressure.size);
  }

  std::string text;

 private:
  std::string_view name_;
  const UnitSystem& units_;
};

std::string_view word_for(WellStatus status) {
  return status == WellStatus::open ? "OPEN" : status == WellStatus::shut ? "SHUT" : "STOP";
}

std::string_view word_for(WellControl control) {
  constexpr std::array words{"NONE", "BHP", "ORAT", "WRAT", "LRAT", "RESV", "GRUP"};
  return words[static_cast<int>(control)];
}

std::string_view word_for(bool yes) {
  return yes ? "YES" : "NO";
}

void add_completions(const WellSettings& well, const Model& model, Keywords& keywords) {
  for (const bool open : {true, false}) {
    for (const Completion& completion : open ? well.completions : well.shut_completions) {
      const auto [i, j, k] = model.grid.layout.value().ijk(completion.cell);
      const std::string place = fmt::format("{0} {1} {2} {2}", i + 1, j + 1, k + 1);
      keywords.add("COMPDAT", place, open ? "OPEN" : "SHUT", "1*",
                   completion.factor / transmissibility_unit(model.units));
      keywords.add("COMPLUMP", place, std::max(completion.number, 1));
    }
  }
}

void add_targets(const WellSettings& well, Keywords& keywords) {
  const std::string_view status = word_for(well.status);
  const RateLimits& limits = well.limits;
  const std::string pressure = keywords.pressure(well.pressure_limit);
  if (well.history_target == WellControl::none && well.injector) {
    keywords.add("WCONINJE", "WATER", status, "BHP", keywords.rate(limits.water),
                 keywords.rate(limits.reservoir), pressure);
  } else if (well.history_target == WellControl::none) {
    keywords.add("WCONPROD", status, "BHP", keywords.rate(limits.oil), keywords.rate(limits.water),
                 "1*", keywords.rate(limits.liquid), keywords.rate(limits.reservoir), pressure);
  } else if (well.injector) {
    keywords.add("WCONINJH", "WATER", status, keywords.rate(well.observed_rate.water),
                 keywords.pressure(well.observed_pressure), "6*",
                 well.history_target == WellControl::pressure ? "BHP" : "RATE");
  } else {
    keywords.add("WCONHIST", status, word_for(well.history_target),
                 keywords.rate(well.observed_rate.oil), keywords.rate(well.observed_rate.water),
                 "4*", keywords.pressure(well.observed_pressure));
  }
  if (well.history_target != WellControl::none && well.pressure_limit > 0.0)
    keywords.add("WELTARG", "BHP", pressure);
}

}  // namespace

std::string group_keywords(const Controls& controls, Index group, const Model& model) {
  const GroupSettings& settings = controls.groups[group];
  Keywords keywords(settings.name, model.units);
  if (group > 0) {
    keywords.add("GRUPTREE", fmt::format("'{}'", controls.groups[settings.parent].name));
    keywords.add("GEFAC", settings.efficiency);
  }
  const RateLimits& out = settings.production;
  for (const auto& [limit, kind, control] : kinds_of_limit) {
    if (out.*limit == unlimited) continue;
    keywords.add("GCONPROD", word_for(control), keywords.rate(out.oil), keywords.rate(out.water),
                 "1*", keywords.rate(out.liquid), "RATE 6*", keywords.rate(out.reservoir));
    break;
  }
  const RateLimits& in = settings.injection;
  const char* target = in.water != unlimited                        ? "RATE"
                       : in.reservoir != unlimited                  ? "RESV"
                       : settings.reinjection_fraction != unlimited ? "REIN"
                                                                    : "VREP";
  if (target != std::string_view("VREP") || settings.voidage_fraction != unlimited) {
    keywords.add("GCONINJE", "WATER", target, keywords.rate(in.water), keywords.rate(in.reservoir),
                 Keywords::limit(settings.reinjection_fraction),
                 Keywords::limit(settings.voidage_fraction));
  }
  return keywords.text;
}

std::string well_keywords(const Controls& controls, Index well, const Model& model) {
  const WellSettings& settings = controls.wells[well];
  Keywords keywords(settings.name, model.units);
  // A deck has no wells straight below the field.
  const std::string group = settings.group > 0 ? controls.groups[settings.group].name : "_FIELD";
  keywords.add("WELSPECS", fmt::format("'{}'", group), settings.head[0] + 1, settings.head[1] + 1,
               settings.reference_depth / model.units.length.size,
               settings.injector ? "WATER" : "OIL", "2*", word_for(settings.status_when_closed),
               word_for(settings.crossflow));
  add_completions(settings, model, keywords);
  add_targets(settings, keywords);
  keywords.add("WEFAC", settings.efficiency);
  if (settings.history_target == WellControl::none) {
    constexpr std::array kinds{"OIL", "WAT", "LIQ", "RAT"};
    keywords.add("WGRUPCON", word_for(settings.under_group_control),
                 Keywords::limit(settings.guide_rate.value_or(unlimited)),
                 settings.guide_rate ? kinds[static_cast<int>(settings.guide_kind)] : "1*");
  }
  if (const EconomicLimits& limits = settings.economic; limits != EconomicLimits{}) {
    constexpr std::array workovers{"NONE", "CON", "+CON", "WELL"};
    keywords.add("WECON", keywords.rate(limits.least_oil_rate), "1*",
                 Keywords::limit(limits.most_water_cut), "2*",
                 workovers[static_cast<int>(limits.workover)], "6*",
                 keywords.rate(limits.least_liquid_rate));
  }
  const std::vector<double>& tracers = settings.tracer_concentration;
  for (std::size_t at = 0; at < std::min(tracers.size(), model.tracers.size()); ++at) {
    if (settings.injector && tracers[at] > 0.0)
      keywords.add("WTRACER", fmt::format("'{}'", model.tracers[at].name), tracers[at]);
  }
  return keywords.text;
}

std::string history_keywords(const Controls& controls) {
  if (controls.history_target == WellControl::none) return {};
  return fmt::format("WHISTCTL\n {} /\n", word_for(controls.history_target));
}

}  // namespace porograph::deck
