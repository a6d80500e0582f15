#include "model/moment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/error.hpp"

namespace porograph {
namespace {

/// Moves wells, or groups, to new places.
class Renumbering {
 public:
  /// The first `planned` of `items` must be among `names`; other strangers go to the end.
  template <class Item>
  Renumbering(const std::vector<Item>& items, std::size_t planned, std::vector<std::string> names,
              std::string_view kind)
      : names_(std::move(names)) {
    std::unordered_map<std::string, Index> known;
    for (const std::string& name : names_) known.emplace(name, known.size());
    for (const Item& item : items) {
      const auto [found, added] = known.emplace(item.name, known.size());
      if (added && places_.size() < planned) {
        throw InputError(fmt::format("it has the {} {}, which the deck lacks", kind, item.name));
      }
      if (added) names_.push_back(item.name);
      places_.push_back(found->second);
    }
  }

  Index operator[](Index old) const { return old == no_index ? old : places_[old]; }
  bool moves_any() const {
    return places_.size() != names_.size() || !std::ranges::is_sorted(places_);
  }

  /// Places that are new get `blank`.
  template <class Item>
  void apply(std::vector<Item>& items, const Item& blank) const {
    std::vector<Item> moved(names_.size(), blank);
    for (std::size_t old = 0; old < items.size(); ++old)
      moved[places_[old]] = std::move(items[old]);
    if constexpr (requires { blank.name; }) {
      for (std::size_t at = 0; at < moved.size(); ++at) moved[at].name = names_[at];
    }
    items = std::move(moved);
  }

 private:
  std::vector<std::string> names_;
  std::vector<Index> places_;
};

}  // namespace

void keep_steered(const WellSettings& now, const WellSettings& planned, int restated,
                  WellSettings& next) {
  if (restated == Restatement::all) return;
  const auto keep = [&](int part, const auto& current, const auto& before, auto& coming) {
    if ((restated & part) == 0 && coming == before) coming = current;
  };
  const auto keep_setting = [&](int part, auto member) {
    keep(part, now.*member, planned.*member, next.*member);
  };
  for (const auto& [limit, kind, control] : kinds_of_limit) {
    keep(Restatement::part_of(kind), now.limits.*limit, planned.limits.*limit, next.limits.*limit);
  }
  keep_setting(Restatement::reservoir, &WellSettings::matches_observed_voidage);
  keep_setting(Restatement::pressure, &WellSettings::pressure_limit);
  keep_setting(Restatement::status, &WellSettings::status);
  keep_setting(0, &WellSettings::injector);
  keep_setting(0, &WellSettings::observed_rate);
  keep_setting(0, &WellSettings::history_target);
}

void Steering::follow(const std::shared_ptr<const Controls>& next,
                      std::span<const Restatement> restated) {
  if (next == planned && restated.empty()) return;
  Controls coming = *next;
  std::vector<int> parts(coming.wells.size());
  for (const Restatement& said : restated) parts[said.well] |= said.parts;
  for (std::size_t at = 0; at < parts.size(); ++at)
    keep_steered(controls.wells[at], planned->wells[at], parts[at], coming.wells[at]);
  coming.wells.insert(coming.wells.end(), controls.wells.begin() + std::ssize(parts),
                      controls.wells.end());
  controls = std::move(coming);
  planned = next;
}

void Moment::align_with(const Schedule& schedule) {
  const Controls& now = steering.controls;
  const Renumbering wells(now.wells, steering.planned->wells.size(), schedule.well_names, "well");
  const Renumbering groups(now.groups, now.groups.size(), schedule.group_names, "group");
  if (wells.moves_any() || groups.moves_any()) {
    const auto renumbered = [&](Controls controls) {
      for (WellSettings& well : controls.wells) well.group = groups[well.group];
      for (GroupSettings& group : controls.groups) group.parent = groups[group.parent];
      wells.apply(controls.wells, {});
      groups.apply(controls.groups, {.parent = 0});
      return controls;
    };
    Controls planned = renumbered(*steering.planned);
    planned.wells.resize(schedule.well_names.size());
    steering.planned = std::make_shared<const Controls>(std::move(planned));
    steering.controls = renumbered(steering.controls);
    state.controls = std::make_shared<const Controls>(renumbered(*state.controls));
    wells.apply(state.wells, {});
    groups.apply(state.groups, {});
    if (wells.moves_any()) state.forget_graph();
  }
  const Controls* seen = nullptr;
  for (const Period& period : schedule.periods) {
    if (std::exchange(seen, period.controls.get()) != period.controls.get()) state.make_room(*seen);
  }
}

}  // namespace porograph
