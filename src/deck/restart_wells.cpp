// The wells and groups of a restart date, from the arrays that ECLIPSE and OPM Flow write.
#include <algorithm>
#include <cmath>
#include <opm/output/eclipse/VectorItems/connection.hpp>
#include <opm/output/eclipse/VectorItems/group.hpp>
#include <opm/output/eclipse/VectorItems/intehead.hpp>
#include <opm/output/eclipse/VectorItems/well.hpp>

#include "deck/restart_date.hpp"

namespace porograph::deck {
namespace {

using namespace Opm::RestartIO::Helpers::VectorItems;

/// A limit that is not set holds a number beyond this.
constexpr double unset = 1e19;

WellControl control_of(double code) {
  switch (static_cast<int>(code)) {
    case IWell::Value::OilRate:
      return WellControl::oil;
    case IWell::Value::WatRate:
      return WellControl::water;
    case IWell::Value::LiqRate:
      return WellControl::liquid;
    case IWell::Value::ResVRate:
      return WellControl::reservoir;
    case IWell::Value::BHP:
      return WellControl::pressure;
    default:
      return WellControl::none;
  }
}

class WellReader {
 public:
  WellReader(const ResultArrays& date, const Model& model)
      : date_(date), model_(model), header_(date.header()), units_(date.units()) {
    for (std::size_t at = 0; at < model.tracers.size(); ++at) {
      if (date.has(model.tracers[at].name + "F")) tracers_.push_back(at);
    }
  }

  StoredWells read() {
    result_.controls.history_target = control_of(header_[WHISTC]);
    result_.groups.resize(1);
    if (date_.has("ZGRP")) read_groups();
    if (header_[NWELLS] > 0.0) read_wells();
    result_.group_faults.resize(result_.groups.size());
    sum_over_groups();
    return std::move(result_);
  }

 private:
  double surface(double volume) const { return volume * units_.surface_volume.size; }
  double reservoir(double volume) const { return volume * units_.reservoir_volume.size; }
  double limit(double rate) const { return rate >= unset ? unlimited : rate * rate_unit(units_); }

  /// The field is the last of the file's groups, and the first of ours.
  void read_groups() {
    const double count = header_[NGMAXZ];
    const auto skipped = static_cast<int>(header_[NWGMAX]);  // A row starts with its children.
    const Records igrp(date_, "IGRP", count, header_[NIGRPZ], skipped + IGroup::ParentGroup);
    const Records sgrp(date_, "SGRP", count, header_[NSGRPZ], SGroup::EfficiencyFactor);
    const Records xgrp(date_, "XGRP", count, header_[NXGRPZ], XGroup::HistWatInjTotal);
    const std::vector<std::string> names = date_.names("ZGRP", count, header_[NZGRPZ]);
    std::vector<GroupSettings>& groups = result_.controls.groups;
    group_places_.assign(names.size() + 1, 0);
    for (std::size_t g = 0; g + 1 < names.size(); ++g) {
      if (names[g].empty()) continue;
      group_places_[g + 1] = static_cast<Index>(groups.size());
      groups.push_back({.name = names[g]});
    }
    result_.groups.resize(groups.size());
    result_.group_faults.resize(groups.size());

    for (std::size_t g = 0; g < names.size(); ++g) {
      const Index at = group_places_[g + 1];
      if (at == 0 && g + 1 < names.size()) continue;
      const auto integer = [&](int item) { return igrp(g, skipped + item); };
      GroupSettings& group = groups[at];
      if (at > 0) group.parent = group_at(integer(IGroup::ParentGroup));
      if (sgrp(g, SGroup::EfficiencyFactor) > 0.0)
        group.efficiency = sgrp(g, SGroup::EfficiencyFactor);

      constexpr double rate_action = 4.0;
      const WellControl target = control_of(integer(IGroup::GConProdCMode));
      const bool all_bind = integer(IGroup::ExceedAction) == rate_action;
      const auto produced = [&](WellControl control, int item) {
        return target == control || (all_bind && sgrp(g, item) > 0.0) ? limit(sgrp(g, item))
                                                                      : unlimited;
      };
      group.production = {produced(WellControl::oil, SGroup::OilRateLimit),
                          produced(WellControl::water, SGroup::WatRateLimit),
                          produced(WellControl::liquid, SGroup::LiqRateLimit)};
      if (target == WellControl::reservoir) result_.group_faults[at] = "a reservoir rate target";
      if (integer(IGroup::GuideRateDef) > 0.0 || sgrp(g, SGroup::waterGuideRate) > 0.0)
        result_.group_faults[at] = "a guide rate";
      const auto injected = [&](int item) {
        const bool set = integer(IGroup::GConInjeWInjCMode) > 0.0 && sgrp(g, item) > 0.0;
        return set && sgrp(g, item) < unset ? sgrp(g, item) : unlimited;
      };
      group.injection.water = limit(injected(SGroup::waterSurfRateLimit));
      group.injection.reservoir = limit(injected(SGroup::waterResRateLimit));
      group.reinjection_fraction = injected(SGroup::waterReinjectionLimit);
      group.voidage_fraction = injected(SGroup::waterVoidageLimit);

      result_.groups[at] = {
          flow(xgrp, g,
               {XGroup::WatPrTotal, XGroup::OilPrTotal, XGroup::WatInjTotal, XGroup::VoidPrTotal,
                XGroup::VoidInjTotal}),
          flow(xgrp, g, {XGroup::HistWatPrTotal, XGroup::HistOilPrTotal, XGroup::HistWatInjTotal})};
    }
  }

  Index group_at(double number) const {
    return number >= 1.0 && number < static_cast<double>(group_places_.size())
               ? group_places_[static_cast<std::size_t>(number)]
               : 0;
  }

  /// From the items of water and oil produced, water injected, and reservoir volumes out and in.
  WellFlow flow(const Records& values, std::size_t row, std::array<std::size_t, 5> item) const {
    const auto at = [&](int n) { return item[n] == 0 ? 0.0 : values(row, item[n]); };
    return {{surface(at(0)), surface(at(1))},
            surface(at(2)),
            reservoir(at(3)),
            reservoir(at(4)),
            {},
            {}};
  }

  void read_wells() {
    const double count = header_[NWELLS];
    const Records iwel(date_, "IWEL", count, header_[NIWELZ], IWell::MsWID);
    const Records swel(date_, "SWEL", count, header_[NSWELZ], SWell::EconLimitMinLiq);
    const Records xwel(date_, "XWEL", count, header_[NXWELZ], XWell::HistWatInjTotal);
    for (const std::string& name : date_.names("ZWEL", count, header_[NZWELZ])) {
      const std::size_t w = result_.wells.size();
      WellSettings& settings = result_.controls.wells.emplace_back(WellSettings{.name = name});
      read_controls(iwel.row(w), swel.row(w), settings);
      WellState& state = result_.wells.emplace_back();
      state.total = flow(xwel, w,
                         {XWell::WatPrTotal, XWell::OilPrTotal, XWell::WatInjTotal,
                          XWell::VoidPrTotal, XWell::VoidInjTotal});
      state.observed_total =
          flow(xwel, w, {XWell::HistWatPrTotal, XWell::HistOilPrTotal, XWell::HistWatInjTotal});
      read_tracers(xwel.row(w), state.total);

      std::string& fault = result_.well_faults.emplace_back();
      // Flow stores these only while the well flows, and only if the summary asks for them.
      if (settings.injector && !tracers_.empty())
        fault = "tracer concentrations that the file may not hold";
      if (!date_.has("ZGRP")) fault = "controls that the file does not hold";
      if (iwel(w, IWell::WType) != 1.0 && iwel(w, IWell::WType) != 3.0)
        fault = "no water to inject";
      if (iwel(w, IWell::VFPTab) > 0.0 && swel(w, SWell::THPTarget) > 0.0 &&
          swel(w, SWell::THPTarget) < unset) {
        fault = "a THP limit";
      }
      if (iwel(w, IWell::WTestConfigReason) > 1.0) fault = "WTEST";
      if (iwel(w, IWell::MsWID) > 0.0) fault = "segments";
    }
    read_completions(iwel);
  }

  void read_controls(std::span<const double> integers, std::span<const double> reals,
                     WellSettings& well) const {
    well.head = {static_cast<int>(integers[IWell::IHead]) - 1,
                 static_cast<int>(integers[IWell::JHead]) - 1};
    well.group = group_at(integers[IWell::Group]);
    well.injector = integers[IWell::WType] != 1.0;
    well.crossflow = integers[IWell::XFlow] != 0.0;
    well.status = integers[IWell::Status] < 0.0   ? WellStatus::shut
                  : integers[IWell::Status] > 0.0 ? WellStatus::open
                                                  : WellStatus::stopped;
    well.reference_depth = reals[SWell::DatumDepth] * units_.length.size;
    well.efficiency = reals[SWell::EfficiencyFactor1];
    well.pressure_limit = reals[SWell::BHPTarget] * units_.pressure.size;
    const RateLimits rates{limit(reals[SWell::OilRateTarget]), limit(reals[SWell::WatRateTarget]),
                           limit(reals[SWell::LiqRateTarget]), limit(reals[SWell::ResVRateTarget])};
    well.history_target = control_of(integers[IWell::HistReqWCtrl]);
    if (well.history_target == WellControl::none) {
      well.limits = rates;
    } else {
      const auto seen = [](double rate) { return rate == unlimited ? 0.0 : rate; };
      well.observed_rate = {seen(rates.water), well.injector ? 0.0 : seen(rates.oil)};
      well.observed_pressure = reals[SWell::HistBHPTarget] * units_.pressure.size;
    }

    well.under_group_control = integers[IWell::WGrupConControllable] != 0.0;
    const double guide = reals[SWell::WGrupConGuideRate];
    if (guide > 0.0 && guide < unset) well.guide_rate = guide;
    const double phase = integers[IWell::WGrupConGRPhase];
    well.guide_kind = phase <= 1.0   ? RateKind::oil
                      : phase == 4.0 ? RateKind::liquid
                                     : RateKind::water;

    const auto least = [&](int item) { return reals[item] >= unset ? 0.0 : limit(reals[item]); };
    const double cut = reals[SWell::EconLimitMaxWct];
    const double workover = integers[IWell::EconWorkoverProcedure];
    well.economic = {least(SWell::EconLimitMinOil), least(SWell::EconLimitMinLiq),
                     cut > 0.0 && cut < unset ? cut : unlimited,
                     static_cast<EconomicLimits::Workover>(std::clamp(workover, 0.0, 3.0))};
  }

  /// Each well has the rates of all tracers, then their totals produced, then those injected.
  void read_tracers(std::span<const double> doubles, WellFlow& total) const {
    const std::size_t count = tracers_.size();
    if (count == 0) return;
    if (doubles.size() < XWell::TracerOffset + 3 * count)
      date_.fail("it does not hold the wells' tracer totals; run the earlier case again");
    total.tracer_produced.resize(model_.tracers.size());
    total.tracer_injected.resize(model_.tracers.size());
    for (std::size_t n = 0; n < count; ++n) {
      total.tracer_produced[tracers_[n]] = surface(doubles[XWell::TracerOffset + count + n]);
      total.tracer_injected[tracers_[n]] = surface(doubles[XWell::TracerOffset + 2 * count + n]);
    }
  }

  void read_completions(const Records& iwel) {
    const double slots = std::max(header_[NCWMAX], 0.0);
    const double count = header_[NWELLS] * slots;
    const Records icon(date_, "ICON", count, header_[NICONZ], IConn::ComplNum);
    const Records scon(date_, "SCON", count, header_[NSCONZ], SConn::Depth);
    const Records xcon(date_, "XCON", count, header_[NXCONZ], XConn::VoidInjTotal);
    for (std::size_t w = 0; w < result_.wells.size(); ++w) {
      WellSettings& well = result_.controls.wells[w];
      WellState& state = result_.wells[w];
      for (int n = 0; n < std::min(iwel(w, IWell::NConn), slots); ++n) {
        const std::size_t c = w * static_cast<std::size_t>(slots) + n;
        const auto place = [&](int item) { return static_cast<Index>(icon(c, item)) - 1; };
        const Index cell = model_.grid.layout.value().cell_at(
            {place(IConn::CellI), place(IConn::CellJ), place(IConn::CellK)});
        if (cell == no_index) continue;
        const Completion completion{cell, scon(c, SConn::ConnTrans) * transmissibility_unit(units_),
                                    scon(c, SConn::Depth) * units_.length.size,
                                    static_cast<int>(icon(c, IConn::ComplNum))};
        (icon(c, IConn::ConnStat) > 0.0 ? well.completions : well.shut_completions)
            .push_back(completion);
        CompletionState& flowing = state.completions.emplace_back();
        flowing.cell = cell;
        flowing.rate = {xcon(c, XConn::WaterRate), xcon(c, XConn::OilRate)};
        state.connections.push_back(
            {cell, flow(xcon, c,
                        {XConn::WatPrTotal, XConn::OilPrTotal, XConn::WatInjTotal,
                         XConn::VoidPrTotal, XConn::VoidInjTotal})});
      }
      std::ranges::sort(state.connections, {}, &Connection::cell);
    }
  }

  /// The groups' tracers, and all their totals if the file has none, are those of their wells.
  void sum_over_groups() {
    const Controls& controls = result_.controls;
    for (std::size_t w = 0; w < result_.wells.size(); ++w) {
      WellFlow part = result_.wells[w].total;
      if (date_.has("ZGRP")) part = {{}, 0.0, 0.0, 0.0, part.tracer_produced, part.tracer_injected};
      std::size_t depth = 0;
      for (Index at = controls.wells[w].group; at != no_index; at = controls.groups[at].parent) {
        if (++depth > controls.groups.size()) date_.fail("it is damaged: its groups make a loop");
        result_.groups[at].total.add(part);
      }
    }
  }

  const ResultArrays& date_;
  const Model& model_;
  std::vector<double> header_;
  UnitSystem units_;
  std::vector<std::size_t> tracers_;  ///< Those of the model that the file has.
  std::vector<Index> group_places_;   ///< For each of the file's group numbers, from 1.
  StoredWells result_;
};

}  // namespace

StoredWells read_stored_wells(const ResultArrays& date, const Model& model) {
  return WellReader(date, model).read();
}

void read_tracer_totals(std::filesystem::path root, double days, const Model& model,
                        StoredWells& stored) {
  const std::filesystem::path specification = root.replace_extension(".SMSPEC");
  if (model.tracers.empty() || !exists(specification) || !exists(root.replace_extension(".UNSMRY")))
    return;
  const ResultArrays vectors(specification);
  const std::vector<std::string> keywords = vectors.words("KEYWORDS", 1);
  const auto names = vectors.words(vectors.has("NAMES") ? "NAMES" : "WGNAMES", keywords.size());
  const auto time = std::ranges::find(keywords, "TIME") - keywords.begin();
  std::vector<double> row;
  for (const ResultArrays& step : ResultArrays(root).split_at("MINISTEP")) {
    std::vector<double> values = step.numbers("PARAMS", keywords.size());
    if (time < std::ssize(values) && std::abs(values[time] - days) <= 2e-7 * days)
      row = std::move(values);
  }
  const double unit = model.units.surface_volume.size;
  for (std::size_t at = 0; at < std::min(row.size(), keywords.size()); ++at) {
    const std::string& key = keywords[at];
    const auto group = std::ranges::find(
        stored.controls.groups, key.starts_with('F') ? "FIELD" : names[at], &GroupSettings::name);
    if (group == stored.controls.groups.end() || key.find_first_of("FG") != 0) continue;
    WellFlow& total = stored.groups[group - stored.controls.groups.begin()].total;
    for (std::size_t n = 0; n < model.tracers.size(); ++n) {
      for (const auto& [stem, totals] :
           {std::pair{"TPT", &total.tracer_produced}, {"TIT", &total.tracer_injected}}) {
        totals->resize(model.tracers.size());
        if (key.substr(1) == stem + model.tracers[n].name) (*totals)[n] = row[at] * unit;
      }
    }
  }
}

}  // namespace porograph::deck
