#include "deck/restart_date.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <opm/output/eclipse/VectorItems/aquifer.hpp>
#include <opm/output/eclipse/VectorItems/intehead.hpp>
#include <utility>

#include "core/error.hpp"
#include "physics/initial_state.hpp"

namespace porograph::deck {
namespace {

namespace items = Opm::RestartIO::Helpers::VectorItems;

ResultArrays arrays_of(const std::filesystem::path& path, int report) {
  ResultArrays all(path);
  std::vector<int> found;
  for (const ResultArrays& date : all.split_at("SEQNUM")) {
    if (found.emplace_back(static_cast<int>(date.numbers("SEQNUM", 1)[0])) == report) return date;
  }
  if (found.empty()) return all;  // A file of one date.
  constexpr std::size_t most_shown = 12;
  all.fail(fmt::format("RESTART asks for report step {}, and the file has {}{}", report,
                       found.size() > most_shown ? "..., " : "",
                       fmt::join(std::span(found).last(std::min(found.size(), most_shown)), ", ")));
}

void check_grid(const ResultArrays& date, const Grid& grid) {
  const std::vector<double> header = date.header();
  const std::array<Index, 3>& size = grid.layout.value().size;
  if (header[items::NX] == size[0] && header[items::NY] == size[1] &&
      header[items::NZ] == size[2] && header[items::NACTIV] == grid.cell_count()) {
    return;
  }
  date.fail(
      fmt::format("it is from another model: its grid is {} by {} by {} with {} active cells, "
                  "and the deck's is {} with {}",
                  header[items::NX], header[items::NY], header[items::NZ], header[items::NACTIV],
                  fmt::join(size, " by "), grid.cell_count()));
}

template <class Named>
std::map<std::string_view, std::size_t> places_of(const std::vector<Named>& all) {
  std::map<std::string_view, std::size_t> places;
  for (const Named& item : all) places.emplace(item.name, places.size());
  return places;
}

/// What the deck holds open and the file shows closed, the run has closed.
Closure closure_of(const WellSettings& planned, const WellSettings& stored,
                   const WellState& state) {
  Closure closure;
  if (planned.status == WellStatus::open && stored.status != WellStatus::open) {
    closure.well =
        planned.economic == EconomicLimits{} ? Closure::Cause::backflow : Closure::Cause::economic;
  }
  // Flow 2022.10 shows a workover only by the rates of the completions that it closed.
  const bool worked_over = planned.economic.workover != EconomicLimits::Workover::none &&
                           planned.economic.workover != EconomicLimits::Workover::well &&
                           planned.crossflow && stored.status == WellStatus::open;
  for (const Completion& completion : planned.completions) {
    const auto flowing = std::ranges::find(state.completions, completion.cell, &Completion::cell);
    const bool still = flowing == state.completions.end() || flowing->rate == Phases{};
    if (std::ranges::count(stored.shut_completions, completion.cell, &Completion::cell) > 0 ||
        (worked_over && still)) {
      closure.completions.insert(completion.number);
    }
  }
  return closure;
}

/// A number that went through a deck's text and units comes back with other last bits.
void restore(double& value, double stored) {
  if (std::abs(value - stored) < 1e-12 * std::abs(value)) value = stored;
}

void restore(RateLimits& limits, const RateLimits& stored) {
  for (const KindOfLimit& kind : kinds_of_limit) restore(limits.*kind.limit, stored.*kind.limit);
}

void restore(WellSettings& well, const WellSettings& stored) {
  restore(well.limits, stored.limits);
  restore(well.pressure_limit, stored.pressure_limit);
  restore(well.reference_depth, stored.reference_depth);
  restore(well.observed_rate.oil, stored.observed_rate.oil);
  restore(well.observed_rate.water, stored.observed_rate.water);
  restore(well.economic.least_oil_rate, stored.economic.least_oil_rate);
  restore(well.economic.least_liquid_rate, stored.economic.least_liquid_rate);
  for (Completion& completion : well.completions) {
    for (const auto* list : {&stored.completions, &stored.shut_completions}) {
      const auto found = std::ranges::find(*list, completion.cell, &Completion::cell);
      if (found != list->end()) restore(completion.factor, found->factor);
    }
  }
}

void restore(GroupSettings& group, const GroupSettings& stored) {
  restore(group.production, stored.production);
  restore(group.injection, stored.injection);
}

template <class Named>
void restore_by_name(std::vector<Named>& all, const std::vector<Named>& stored) {
  const auto places = places_of(stored);
  for (Named& item : all) {
    if (const auto found = places.find(item.name); found != places.end())
      restore(item, stored[found->second]);
  }
}

/// Whether a value in single precision is that one.
bool is_rounded(double value, double exact) {
  return std::abs(value - exact) <= 3e-7 * std::abs(exact) + 1e-30;
}

/// Takes the cells of a whole record, unless the deck has changed the model or somebody the file's
/// arrays; and what the solvers had learnt, unless the graph has changed.
void take_whole(const RestartRecord& record, const Model& model, State& state) {
  const State& stored = record.state;
  const auto same = [](const auto& values, const auto& exact) {
    return std::ranges::equal(values, exact, is_rounded);
  };
  if (record.model.empty() || !differences(record.model, RestartRecord::mark_of(model)).empty() ||
      !same(state.pressure, stored.pressure) || !same(state.saturation, stored.saturation)) {
    return;
  }
  state.pressure = stored.pressure;
  state.saturation = stored.saturation;
  state.in_place = stored.in_place;
  state.mean_pressure = stored.mean_pressure;
  state.flux = stored.flux;
  state.upwind_in_doubt = stored.upwind_in_doubt;
  if (std::ranges::equal(state.tracer_concentration, stored.tracer_concentration, same))
    state.tracer_concentration = stored.tracer_concentration;
  if (!std::ranges::equal(state.controls->wells, stored.controls->wells, {}, &WellSettings::name,
                          &WellSettings::name)) {
    return;
  }
  state.history = stored.history;
  state.solver = stored.solver;
  state.order = stored.order;
}

}  // namespace

RestartDate::RestartDate(const std::filesystem::path& path, int report, const Model& model)
    : report_(report), arrays_(arrays_of(path, report)) {
  if (!arrays_.has("ENDSOL")) arrays_.fail(fmt::format("report step {} is cut short", report));
  units_ = arrays_.units();
  check_grid(arrays_, model.grid);
  time_ = arrays_.numbers("DOUBHEAD", 1)[0] * units::day;
  const auto start = arrays_.date() - std::chrono::seconds(std::llround(time_));
  if (abs(start - model.start) > std::chrono::minutes(1)) {
    arrays_.fail(
        fmt::format("its run started on {:%F}; a deck that restarts from it must keep "
                    "that START",
                    fmt::gmtime(start.time_since_epoch().count())));
  }
  if (!arrays_.has(RestartRecord::array_name)) {
    wells_ = read_stored_wells(arrays_, model);
    read_tracer_totals(path, time_ / units::day, model, wells_);
    return;
  }
  const std::vector<double> words = arrays_.numbers(RestartRecord::array_name);
  try {
    const State& state =
        record_.emplace(RestartRecord::decode(std::vector<int>(words.begin(), words.end()))).state;
    wells_ = {*state.controls, state.wells, state.groups,
              std::vector<std::string>(state.wells.size()),
              std::vector<std::string>(state.groups.size())};
  } catch (const InputError& error) {
    arrays_.fail(fmt::format("report step {}: {}", report, error.what()));
  }
}

std::vector<double> RestartDate::field(const std::string& name, const Model& model, double unit,
                                       double least, double most) const {
  std::vector<double> values = arrays_.numbers(name, model.grid.cell_count());
  values.resize(model.grid.cell_count());
  for (double& value : values) {
    if (value < least || value > most)
      arrays_.fail(fmt::format("{} has the value {:g}, which no run can start from", name, value));
    value *= unit;
  }
  return values;
}

void RestartDate::read_cells(Model& model) const {
  model.initial_pressure = field("PRESSURE", model, units_.pressure.size, -1e9, 1e9);
  // A fully implicit simulator may leave a saturation a little out of its range.
  model.initial_saturation = field("SWAT", model, 1.0, -0.05, 1.05);
  for (double& value : model.initial_saturation) value = std::clamp(value, 0.0, 1.0);
  if (arrays_.has("SGAS") && std::ranges::max(arrays_.numbers("SGAS", 1)) > 1e-6)
    arrays_.fail("it has free gas (SGAS), which is not simulated");
  // A tracer that the earlier run lacked starts as the deck says.
  for (Tracer& tracer : model.tracers) {
    if (arrays_.has(tracer.name + "F"))
      tracer.initial_concentration = field(tracer.name + "F", model, 1.0, -1e30, 1e30);
  }
}

void RestartDate::read_capillary_scaling(Model& model) const {
  if (!arrays_.has("PPCW"))
    arrays_.fail("the deck has SWATINIT, and the file lacks the PPCW array that holds its effect");
  const std::vector<double> peak = field("PPCW", model, units_.pressure.size, -1e30, 1e30);
  std::span<const double> exact;
  if (record_) exact = record_->capillary_factors;
  SaturationFunctions& functions = model.saturation_functions;
  for (Index cell = 0; cell < model.grid.cell_count(); ++cell) {
    const double own = functions.table(cell).rows().front().value.capillary_pressure;
    if (own == 0.0) continue;
    double& factor = functions.scaling[cell].capillary.factor = peak[cell] / own;
    if (!exact.empty() && is_rounded(factor, exact[cell])) factor = exact[cell];
  }
}

AquiferState RestartDate::aquifer(const Aquifer& aquifer) const {
  constexpr std::size_t real_width = 43, double_width = 44;  // In INTEHEAD.
  const std::string missing = fmt::format(
      "it does not hold aquifer {}, which the deck has; run the earlier case again", aquifer.id);
  if (record_) {
    const auto found = std::ranges::find(record_->aquifers, aquifer.id, &Aquifer::id);
    if (found == record_->aquifers.end()) arrays_.fail(missing);
    return record_->state.aquifers[found - record_->aquifers.begin()];
  }
  if (!arrays_.has("XAAQ")) arrays_.fail(missing);
  using namespace items;
  const std::vector<double> header = arrays_.header();
  const Records reals(arrays_, "SAAQ", aquifer.id, header[real_width],
                      SAnalyticAquifer::InitPressure);
  const Records doubles(arrays_, "XAAQ", aquifer.id, header[double_width],
                        XAnalyticAquifer::ProdVolume);
  const std::size_t at = aquifer.id - 1;
  if (reals(at, SAnalyticAquifer::InitPressure) <= 0.0) arrays_.fail(missing);
  return {reals(at, SAnalyticAquifer::InitPressure) * units_.pressure.size,
          doubles(at, XAnalyticAquifer::Pressure) * units_.pressure.size,
          doubles(at, XAnalyticAquifer::FlowRate) * rate_unit(units_),
          doubles(at, XAnalyticAquifer::ProdVolume) * units_.surface_volume.size};
}

void RestartDate::restore_digits(Schedule& schedule) const {
  if (!record_) return;
  std::shared_ptr<const Controls> read, restored;
  for (Period& period : schedule.periods) {
    if (std::exchange(read, period.controls) != period.controls) {
      Controls controls = *read;
      restore_by_name(controls.wells, wells_.controls.wells);
      restore_by_name(controls.groups, wells_.controls.groups);
      restored = std::make_shared<const Controls>(std::move(controls));
    }
    period.controls = restored;
  }
}

Moment RestartDate::moment(const Case& model,
                           const std::shared_ptr<const Controls>& planned) const {
  State state = initial_state(model);
  state.time = model.schedule.start;
  for (std::size_t at = 0; at < model.aquifers.size() && time_ > 0.0; ++at)
    state.aquifers[at] = aquifer(model.aquifers[at]);

  Controls controls = *planned;
  state.wells.resize(controls.wells.size());
  const auto wells = places_of(wells_.controls.wells);
  for (std::size_t at = 0; at < controls.wells.size(); ++at) {
    WellSettings& settings = controls.wells[at];
    const auto found = wells.find(settings.name);
    if (found == wells.end()) continue;
    const WellSettings& stored = wells_.controls.wells[found->second];
    WellState& well = state.wells[at] = wells_.wells[found->second];
    if (!record_) {
      well.closure = closure_of(settings, stored, well);
      well.completions.clear();
    } else if (!stored.completions.empty()) {
      keep_steered(stored, planned->wells[at], 0, settings);
    }
  }
  state.groups.resize(controls.groups.size());
  const auto groups = places_of(wells_.controls.groups);
  for (std::size_t at = 0; at < controls.groups.size(); ++at) {
    const auto found = groups.find(controls.groups[at].name);
    if (found != groups.end()) state.groups[at] = wells_.groups[found->second];
  }
  state.controls = std::make_shared<const Controls>(controls);

  if (record_) {
    if (record_->state.saturation_change.size() == state.saturation.size())
      state.saturation_change = record_->state.saturation_change;
    state.last_step = record_->state.last_step;
    state.pace = record_->state.pace;
    state.preconditioner = record_->state.preconditioner;
    take_whole(*record_, model, state);
  }
  return {std::move(state), {std::move(controls), planned}};
}

}  // namespace porograph::deck
