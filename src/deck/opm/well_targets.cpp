#include "deck/opm/well_targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opm/input/eclipse/Schedule/Schedule.hpp>

#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

/// What a record says of its wells, as Restatement::Part.
int restated_parts(const std::string& keyword, const Opm::DeckRecord& record) {
  if (has_word("WCONPROD WCONINJE WCONHIST WCONINJH", keyword)) return Restatement::all;
  if (keyword == "WELOPEN") {
    const bool whole_well = std::all_of(record.begin() + 2, record.end(),
                                        [](const auto& item) { return item.defaultApplied(0); });
    return whole_well ? Restatement::status : 0;
  }
  if (keyword != "WELTARG" && keyword != "WTMULT") return 0;
  const std::string target = record.getItem(1).get<std::string>(0);
  for (const auto& [name, part] : {std::pair{"ORAT", Restatement::oil},
                                   {"WRAT", Restatement::water},
                                   {"LRAT", Restatement::liquid},
                                   {"RESV", Restatement::reservoir},
                                   {"BHP", Restatement::pressure}}) {
    if (target == name) return part;
  }
  return 0;
}

double number_in(const Opm::DeckRecord& record) {
  return record.getItem(2).get<Opm::UDAValue>(0).get<double>();
}

}  // namespace

WellTargets::WellTargets(const Opm::Schedule& given, const Input& input, const Case& model)
    : given_(given),
      input_(input),
      units_(model.units),
      targets_(model.schedule.well_names.size()) {
  for (const std::string& name : model.schedule.well_names) wells_.emplace(name, wells_.size());
}

std::vector<Restatement> WellTargets::next_step() {
  std::vector<Restatement> restated;
  while (steps_read_ == step_ && next_keyword_ < input_.keywords.size()) {
    const Opm::DeckKeyword& keyword = input_.keywords[next_keyword_++];
    if (keyword.name() == "DATES") steps_read_ += keyword.size();
    if (keyword.name() == "TSTEP") steps_read_ += keyword[0].getItem(0).data_size();
    read(keyword, restated);
  }
  ++step_;
  return restated;
}

void WellTargets::read(const Opm::DeckKeyword& keyword, std::vector<Restatement>& restated) {
  for (const Opm::DeckRecord& record : keyword) {
    const int parts = restated_parts(keyword.name(), record);
    if (parts == 0) continue;
    const std::string pattern = record.getItem(0).get<std::string>(0);
    for (const std::string& name :
         wells_.contains(pattern) ? std::vector{pattern} : given_.wellNames(pattern, step_)) {
      restated.push_back({wells_.at(name), parts});
      std::map<int, double>& targets = targets_[wells_.at(name)];
      if (parts == Restatement::all) targets.clear();
      if (keyword.name() == "WTMULT" && targets.contains(parts))
        targets[parts] *= number_in(record);
      if (parts == Restatement::status)
        targets[parts] = record.getItem(1).get<std::string>(0) == "OPEN" ? 1.0 : 0.0;
      if (keyword.name() != "WELTARG") continue;
      targets[parts] = number_in(record) *
                       (parts == Restatement::pressure ? units_.pressure.size : rate_unit(units_));
      if (parts == Restatement::oil && given_.getWell(name, step_).isInjector()) {
        throw InputError(fmt::format("{}: WELTARG gives the injector {} an oil rate; use WRAT",
                                     place_of(keyword), name));
      }
    }
  }
}

void WellTargets::apply(Index well, WellSettings& settings) const {
  for (const auto& [part, value] : targets_[well]) {
    for (const KindOfLimit& kind : kinds_of_limit) {
      if (part == Restatement::part_of(kind.kind)) settings.limits.*kind.limit = value;
    }
    if (part == Restatement::reservoir) settings.matches_observed_voidage = false;
    if (part == Restatement::pressure) settings.pressure_limit = value;
    const bool can_flow = !settings.completions.empty() && settings.pressure_limit > 0.0;
    if (part == Restatement::status && value > 0.0 && !settings.crossflow && can_flow)
      settings.status = WellStatus::open;
  }
}

}  // namespace porograph::deck
