// RESTART and SKIPREST. The schedule is always read from START, with the wells that the deck does
// not define before the restart taken from the file. Then the periods that are past are dropped.
#include <fmt/core.h>

#include <cmath>
#include <opm/common/utility/TimeService.hpp>
#include <set>

#include "deck/control_keywords.hpp"
#include "deck/opm/reservoir.hpp"

namespace porograph::deck {
namespace {

/// Times within this many seconds are the same: some simulators keep days in single precision.
double slack_at(double time) {
  return 1e-3 + 2e-7 * time;
}

/// The wells and groups that the skipped keywords define.
std::set<std::string> names_before(const Input& input, const Model& model, double restart) {
  std::set<std::string> names;
  double time = 0.0;
  for (const Opm::DeckKeyword& keyword : input.held_schedule) {
    if (time > restart - slack_at(restart)) break;
    for (const Opm::DeckRecord& record : keyword) {
      const auto name = [&](int item) { return record.getItem(item).get<std::string>(0); };
      if (keyword.name() == "WELSPECS") {
        names.insert({"well " + name(0), "group " + name(1), "group FIELD"});
      } else if (keyword.name() == "GRUPTREE") {
        names.insert({"group " + name(0), "group " + name(1)});
      } else if (keyword.name() == "TSTEP") {
        for (const double step : record.getItem(0).getSIDoubleData()) time += step;
      } else if (keyword.name() == "DATES") {
        time = static_cast<double>(Opm::TimeService::timeFromEclipse(record) -
                                   model.start.time_since_epoch().count());
      }
    }
  }
  return names;
}

}  // namespace

void complete_schedule(const RestartDate& restart, const Model& model, Input& input) {
  const bool skips = input.has("SKIPREST");
  const std::set<std::string> defined =
      skips ? input.guard("DATES", [&] { return names_before(input, model, restart.time()); })
            : std::set<std::string>();
  const StoredWells& stored = restart.wells();
  const Controls& controls = stored.controls;
  const auto lacks = [&](const std::string& what, const std::string& fault) {
    if (defined.contains(what)) return false;
    if (fault.empty()) return true;
    input.fail("RESTART", fmt::format("the restart file's {} has {}; keep the whole earlier "
                                      "schedule in the deck, after SKIPREST",
                                      what, fault));
  };

  std::string text;
  for (Index at = 0; at < std::ssize(controls.groups); ++at) {
    if (lacks("group " + controls.groups[at].name, stored.group_faults[at]))
      text += group_keywords(controls, at, model);
  }
  for (Index at = 0; at < std::ssize(controls.wells); ++at) {
    const WellSettings& well = controls.wells[at];
    const bool drilled = well.head[0] >= 0;
    if (drilled && lacks("well " + well.name, stored.well_faults[at]))
      text += well_keywords(controls, at, model);
  }
  if (defined.empty()) text += history_keywords(controls);
  // opm-common cuts a step down to whole milliseconds.
  if (!skips && restart.time() > 0.0)
    text += fmt::format("TSTEP\n {} /\n", (restart.time() + 5e-4) / units::day);

  read_schedule_text(input.restart_file, std::move(text), input);
}

void start_at(const RestartDate& restart, const Input& input, Case& model,
              std::vector<RestartRequest>& requests) {
  Schedule& schedule = model.schedule;
  std::vector<Period>& periods = schedule.periods;
  const double slack = slack_at(restart.time());
  const auto past =
      std::ranges::upper_bound(periods, restart.time() + slack, {}, &Period::end) - periods.begin();
  if (std::abs(schedule.time_after(past) - restart.time()) > slack) {
    input.fail("SKIPREST",
               fmt::format("the restart is on day {:g}, and SKIPREST finds no such report date in "
                           "the schedule; keep the earlier DATES and TSTEP, or remove SKIPREST",
                           restart.time() / units::day));
  }
  restart.restore_digits(schedule);
  auto planned = past > 0 ? periods[past - 1].controls : blank_controls(schedule);
  schedule.start = schedule.time_after(past);
  schedule.first_report = restart.report();
  periods.erase(periods.begin(), periods.begin() + past);
  if (!requests.empty()) {
    requests.erase(requests.begin(), requests.begin() + past);
    requests.front() = {};
  }
  model.restart = std::make_shared<const Moment>(restart.moment(model, planned));
}

}  // namespace porograph::deck
