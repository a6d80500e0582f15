#include <fmt/core.h>

#include <cmath>
#include <opm/input/eclipse/Parser/ErrorGuard.hpp>
#include <opm/input/eclipse/Parser/ParseContext.hpp>
#include <opm/input/eclipse/Python/Python.hpp>
#include <opm/input/eclipse/Schedule/Schedule.hpp>
#include <opm/input/eclipse/Schedule/SummaryState.hpp>
#include <opm/input/eclipse/Schedule/Well/WellConnections.hpp>
#include <opm/input/eclipse/Schedule/Well/WellEconProductionLimits.hpp>
#include <opm/input/eclipse/Schedule/Well/WellTracerProperties.hpp>
#include <utility>

#include "deck/opm/reservoir.hpp"
#include "deck/opm/well_targets.hpp"

namespace porograph::deck {
namespace {

using Producer = Opm::Well::ProducerCMode;
using Injector = Opm::Well::InjectorCMode;

/// For dates that do not rise.
void check_skiprest(const Input& input) {
  if (!input.has("RESTART") || input.has("SKIPREST")) return;
  input.fail("RESTART",
             "DATES must rise from the date of RESTART; add SKIPREST to pass over those before it");
}

Opm::Schedule make_schedule(const Reservoir& reservoir) {
  Opm::ParseContext context;
  context.update(Opm::InputError::THROW_EXCEPTION);
  context.update(Opm::ParseContext::RPT_MIXED_STYLE, Opm::InputError::IGNORE);
  context.update(Opm::ParseContext::RPT_UNKNOWN_MNEMONIC, Opm::InputError::IGNORE);
  Opm::ErrorGuard errors;
  try {
    return {reservoir.input.keywords,
            reservoir.grid,
            reservoir.properties,
            reservoir.runspec,
            context,
            errors,
            std::make_shared<Opm::Python>(Opm::Python::Enable::OFF)};
  } catch (const std::exception& error) {
    if (std::string_view(error.what()).find("earlier than") != std::string_view::npos)
      check_skiprest(reservoir.input);
    throw;
  }
}

WellControl control_of(Producer mode) {
  if (mode == Producer::ORAT) return WellControl::oil;
  if (mode == Producer::WRAT) return WellControl::water;
  if (mode == Producer::LRAT) return WellControl::liquid;
  if (mode == Producer::RESV) return WellControl::reservoir;
  return mode == Producer::BHP ? WellControl::pressure : WellControl::none;
}

EconomicLimits economic_limits(const Opm::WellEconProductionLimits& given) {
  using Given = Opm::WellEconProductionLimits::EconWorkover;
  using Workover = EconomicLimits::Workover;
  EconomicLimits limits;
  if (given.onMinOilRate()) limits.least_oil_rate = given.minOilRate();
  if (given.onMinLiquidRate()) limits.least_liquid_rate = given.minLiquidRate();
  if (given.onMaxWaterCut()) limits.most_water_cut = given.maxWaterCut();
  if (given.workover() == Given::CON) limits.workover = Workover::worst_completion;
  if (given.workover() == Given::CONP) limits.workover = Workover::worst_and_below;
  if (given.workover() == Given::WELL) limits.workover = Workover::well;
  return limits;
}

/// A guide rate for oil or liquid lapses when its well becomes an injector.
void add_guide_rate(const Opm::Well& well, WellSettings& settings) {
  using Phase = Opm::Well::GuideRateTarget;
  const Phase phase = well.getGuideRatePhase();
  const bool of_water = phase == Phase::WAT || phase == Phase::RAT;
  if (well.getGuideRate() <= 0.0 || (well.isInjector() && !of_water)) return;
  settings.guide_rate = well.getGuideRate();
  settings.guide_kind = of_water              ? RateKind::water
                        : phase == Phase::LIQ ? RateKind::liquid
                                              : RateKind::oil;
}

/// With one fluid, a limit on oil or water would mean nothing, or stop all flow.
void merge_phase_limits(RateLimits& limits) {
  const double phases = std::isinf(limits.oil + limits.water) ? std::min(limits.oil, limits.water)
                                                              : limits.oil + limits.water;
  if (std::isinf(limits.liquid)) limits.liquid = phases;
  limits.oil = limits.water = unlimited;
}

/// Turns opm-common's wells and groups into the engine's.
class Converter {
 public:
  Converter(const Reservoir& reservoir, const Case& model)
      : reservoir_(reservoir),
        model_(model),
        single_phase_(!reservoir.input.refusals.empty()),
        gas_volume_(single_phase_ ? gas_volume_factor(reservoir) : 1.0) {
    for (const std::string& name : model.schedule.group_names)
      groups_.emplace(name, groups_.size());
  }

  WellSettings convert(const Opm::Well& well, const WellTargets& targets) const {
    WellSettings settings{.name = well.name(), .head = {well.getHeadI(), well.getHeadJ()}};
    settings.injector = well.isInjector();
    settings.crossflow = well.getAllowCrossFlow();
    add_completions(well, settings);
    if (!settings.completions.empty() && well.getStatus() != Opm::Well::Status::SHUT) {
      const bool stopped = well.getStatus() == Opm::Well::Status::STOP;
      settings.status = stopped ? WellStatus::stopped : WellStatus::open;
    }
    if (well.hasRefDepth()) settings.reference_depth = well.getRefDepth();
    settings.efficiency = well.getEfficiencyFactor();
    settings.group = groups_.at(well.groupName());
    settings.under_group_control = well.isAvailableForGroupControl() && well.predictionMode();
    add_guide_rate(well, settings);
    settings.status_when_closed =
        well.getAutomaticShutIn() ? WellStatus::shut : WellStatus::stopped;
    well.isInjector() ? add_injection(well, settings) : add_production(well, settings);
    targets.apply(static_cast<Index>(well.seqIndex()), settings);
    if (single_phase_ && !settings.injector) merge_phase_limits(settings.limits);
    return settings;
  }

  GroupSettings convert(const Opm::Group& group) const {
    using Production = Opm::Group::ProductionCMode;
    using Injection = Opm::Group::InjectionCMode;
    GroupSettings settings{.name = group.name()};
    settings.parent = group.is_field() ? no_index : groups_.at(group.parent());
    settings.efficiency = group.getGroupEfficiencyFactor();
    if (group.isProductionGroup()) {
      const auto controls = group.productionControls(no_values_);
      const auto limit = [&](Production mode, double value) {
        return group.has_control(mode) ? value : unlimited;
      };
      settings.production = {limit(Production::ORAT, controls.oil_target),
                             limit(Production::WRAT, controls.water_target),
                             limit(Production::LRAT, controls.liquid_target),
                             limit(Production::RESV, controls.resv_target)};
      if (single_phase_) merge_phase_limits(settings.production);
    }
    if (group.hasInjectionControl(Opm::Phase::WATER)) {
      const auto controls = group.injectionControls(Opm::Phase::WATER, no_values_);
      const auto limit = [&](Injection mode, double value) {
        return group.has_control(Opm::Phase::WATER, mode) ? value : unlimited;
      };
      settings.injection.water = limit(Injection::RATE, controls.surface_max_rate);
      settings.injection.reservoir = limit(Injection::RESV, controls.resv_max_rate);
      settings.voidage_fraction = limit(Injection::VREP, controls.target_void_fraction);
      settings.reinjection_fraction = limit(Injection::REIN, controls.target_reinj_fraction);
    }
    return settings;
  }

 private:
  void add_completions(const Opm::Well& well, WellSettings& settings) const {
    const std::vector<std::uint16_t>& tables = model_.saturation_functions.region;
    for (const Opm::Connection& connection : well.getConnections()) {
      const Index cell = reservoir_.cell_at[connection.global_index()];
      if (cell == no_index) continue;
      const Completion completion{cell, connection.CF(), connection.depth(), connection.complnum()};
      if (connection.state() != Opm::Connection::State::OPEN) {
        if (completion.factor > 0.0) settings.shut_completions.push_back(completion);
        continue;
      }
      const std::string where = cell_name(reservoir_.ijk(cell));
      if (!single_phase_ && connection.satTableId() != (tables.empty() ? 1 : tables[cell] + 1)) {
        reservoir_.input.refuse("COMPDAT", "item 7 (SAT_TABLE) differs from the cell's SATNUM");
      }
      if (connection.CF() < 0.0 || std::isinf(connection.CF())) {
        reservoir_.input.fail("COMPDAT", fmt::format("COMPDAT gives well {} a negative connection "
                                                     "factor in cell {}; the diameter is too "
                                                     "large for the cell, or the skin too low",
                                                     well.name(), where));
      }
      if (completion.factor > 0.0) settings.completions.push_back(completion);
    }
  }

  void add_production(const Opm::Well& well, WellSettings& settings) const {
    const Opm::Well::ProductionControls controls = well.productionControls(no_values_);
    const auto limit = [&](Producer mode, double value) {
      return controls.hasControl(mode) ? value : unlimited;
    };
    settings.pressure_limit = controls.bhp_limit;
    if (controls.prediction_mode) {
      settings.limits = {
          limit(Producer::ORAT, controls.oil_rate), limit(Producer::WRAT, controls.water_rate),
          limit(Producer::LRAT, controls.liquid_rate), limit(Producer::RESV, controls.resv_rate)};
    } else {  // Only the chosen rate binds; the others are observations.
      const Phases observed{controls.water_rate, controls.oil_rate};
      settings.observed_rate = observed;
      settings.observed_pressure = controls.bhp_history;
      settings.history_target = control_of(controls.cmode);
      if (single_phase_ && controls.cmode != Producer::BHP) {
        settings.limits.liquid = observed.total();
        return;
      }
      if (controls.cmode == Producer::ORAT) settings.limits.oil = observed.oil;
      if (controls.cmode == Producer::WRAT) settings.limits.water = observed.water;
      if (controls.cmode == Producer::LRAT) settings.limits.liquid = observed.total();
      settings.matches_observed_voidage = controls.cmode == Producer::RESV;
    }
    if (controls.prediction_mode && !single_phase_)
      settings.economic = economic_limits(well.getEconLimits());
  }

  void add_injection(const Opm::Well& well, WellSettings& settings) const {
    const Opm::Well::InjectionControls controls = well.injectionControls(no_values_);
    const bool gas = controls.injector_type == Opm::InjectorType::GAS;
    const double rate = controls.surface_rate * (gas ? gas_volume_ : 1.0);
    settings.pressure_limit = controls.bhp_limit;
    if (controls.hasControl(Injector::RATE)) settings.limits.water = rate;
    if (controls.hasControl(Injector::RESV)) settings.limits.reservoir = controls.reservoir_rate;
    if (!controls.prediction_mode) {
      settings.observed_rate.water = rate;
      settings.observed_pressure = well.getInjectionProperties().BHPH;
      settings.history_target =
          controls.cmode == Injector::BHP ? WellControl::pressure : WellControl::water;
    }
    for (const Tracer& tracer : model_.tracers) {
      settings.tracer_concentration.push_back(
          well.getTracerProperties().getConcentration(tracer.name));
    }
  }

  const Reservoir& reservoir_;
  const Case& model_;
  bool single_phase_;
  double gas_volume_;
  std::map<std::string, Index> groups_;
  Opm::SummaryState no_values_{Opm::time_point{}};
};

void read_periods(const Opm::Schedule& given, const Reservoir& reservoir, Case& model) {
  Schedule& schedule = model.schedule;
  const Converter converter(reservoir, model);
  Controls now = *blank_controls(schedule);
  std::vector<const Opm::Well*> converted(now.wells.size());
  std::shared_ptr<const Controls> shared;
  WellTargets targets(given, reservoir.input, model);
  schedule.periods.clear();
  for (std::size_t step = 0; step + 1 < given.size(); ++step) {
    const Opm::ScheduleState& state = given[step];
    Period period;
    period.end = std::chrono::duration<double>(state.end_time() - given[0].start_time()).count();
    if (state.end_time() <= state.start_time()) {
      check_skiprest(reservoir.input);
      reservoir.input.fail(
          "DATES",
          fmt::format("report step {} does not end after it starts; DATES must rise from START",
                      step + 1));
    }
    period.restated = targets.next_step();
    for (const Restatement& said : period.restated) converted[said.well] = nullptr;
    for (Index n = 0; n < std::ssize(now.wells); ++n) {
      const Opm::Well* well = state.wells.get_ptr(schedule.well_names[n]).get();
      if (well == nullptr) continue;
      if (std::exchange(converted[n], well) != well)
        now.wells[n] = converter.convert(*well, targets);
    }
    for (std::size_t n = 0; n < now.groups.size(); ++n) {
      if (const auto group = state.groups.get_ptr(schedule.group_names[n]))
        now.groups[n] = converter.convert(*group);
    }
    now.history_target = control_of(state.whistctl());
    if (!shared || *shared != now) shared = std::make_shared<const Controls>(now);
    period.controls = shared;
    schedule.periods.push_back(std::move(period));
  }
}

/// Calls `visit(keyword, record, well)` for each well that each record of a keyword names.
template <class Visit>
void for_each_well(const std::string& name, const Opm::Schedule& schedule, const Input& input,
                   const Visit& visit) {
  for (const Opm::DeckKeyword* keyword : input.keywords.getKeywordList(name)) {
    for (const Opm::DeckRecord& record : *keyword) {
      const std::string pattern = record.getItem(0).get<std::string>(0);
      const bool exact = schedule.hasWell(pattern);
      if (!exact && pattern.find_first_of("*?") == std::string::npos) {
        throw InputError(fmt::format("{}: {} names the well {}, which WELSPECS does not define",
                                     place_of(*keyword), name, pattern));
      }
      for (const std::string& well : exact ? std::vector{pattern} : schedule.wellNames(pattern)) {
        visit(*keyword, record, schedule.getWellatEnd(well));
      }
    }
  }
}

void report_lost_completions(const Opm::Schedule& schedule, const Reservoir& reservoir) {
  for_each_well(
      "COMPDAT", schedule, reservoir.input,
      [&](const Opm::DeckKeyword& keyword, const Opm::DeckRecord& record, const Opm::Well& well) {
        const auto index = [&](int item) { return record.getItem(item).get<int>(0) - 1; };
        Ijk ijk{index(1) < 0 ? well.getHeadI() : index(1),
                index(2) < 0 ? well.getHeadJ() : index(2), index(3)};
        const Ijk& size = reservoir.geometry.size();
        if (ijk[0] < 0 || ijk[0] >= size[0] || ijk[1] < 0 || ijk[1] >= size[1] || ijk[2] < 0 ||
            index(4) < ijk[2] || index(4) >= size[2]) {
          throw InputError(
              fmt::format("{}: COMPDAT completes well {} from cell {} to layer {}, which is not a "
                          "range inside the grid",
                          place_of(keyword), well.name(), cell_name(ijk), index(4) + 1));
        }
        for (; ijk[2] <= index(4); ++ijk[2]) {
          if (reservoir.cell_at[reservoir.geometry.index(ijk)] != no_index) continue;
          reservoir.input.warnings.push_back(
              fmt::format("{}: well {} loses its completion in cell {}, which is inactive",
                          place_of(keyword), well.name(), cell_name(ijk)));
        }
      });
}

/// What the keywords' items alone cannot show.
void check_wells(const Opm::Schedule& schedule, const Reservoir& reservoir, const Case& model) {
  Input& input = reservoir.input;
  if (!input.refusals.empty()) return;
  for (const char* name : {"COMPORD", "WTMULT"}) {
    for_each_well(name, schedule, input, [](const auto&...) {});
  }
  for_each_well(
      "WTRACER", schedule, input,
      [&](const Opm::DeckKeyword& keyword, const Opm::DeckRecord& record, const Opm::Well&) {
        const std::string tracer = record.getItem(1).get<std::string>(0);
        if (std::ranges::count(model.tracers, tracer, &Tracer::name) > 0) return;
        throw InputError(
            fmt::format("{}: WTRACER names the tracer {}, which TRACER does not define",
                        place_of(keyword), tracer));
      });
  // A cell cannot fall below a pressure that its well does not go below.
  for_each_well(
      "WCUTBACK", schedule, input,
      [&](const Opm::DeckKeyword&, const Opm::DeckRecord& record, const Opm::Well& well) {
        const double cutback = record.getItem(7).get<double>(0) * model.units.pressure.size;
        for (const Period& period : model.schedule.periods) {
          const WellSettings& settings = period.controls->wells[well.seqIndex()];
          if (cutback == 0.0 || settings.status == WellStatus::shut) continue;
          if (!settings.injector && cutback <= settings.pressure_limit * (1.0 + 1e-9)) continue;
          input.refuse("WCUTBACK",
                       "item 8 (PRESSURE_LIMIT) may be reached, and cutbacks are not simulated");
        }
      });
}

std::vector<RestartRequest> restart_requests(const Opm::Schedule& schedule) {
  std::vector<RestartRequest> requests;
  for (std::size_t step = 0; step < schedule.size(); ++step) {
    const std::map<std::string, int>& mnemonics = schedule.rst_keywords(step);
    const auto asks = [&](const char* name) {
      return mnemonics.contains(name) && mnemonics.at(name) > 0;
    };
    requests.push_back({schedule.write_rst_file(step), asks("FLOWS"), asks("FLORES")});
  }
  if (std::ranges::none_of(requests, &RestartRequest::wanted)) return {};
  return requests;
}

}  // namespace

std::vector<RestartRequest> read_schedule(const Reservoir& reservoir, Case& model) {
  return reservoir.input.guard("SCHEDULE", [&] {
    const Opm::Schedule schedule = make_schedule(reservoir);
    model.schedule.well_names = schedule.wellNames();
    model.schedule.group_names = schedule.groupNames();
    read_periods(schedule, reservoir, model);
    report_lost_completions(schedule, reservoir);
    check_wells(schedule, reservoir, model);
    return restart_requests(schedule);
  });
}

}  // namespace porograph::deck
