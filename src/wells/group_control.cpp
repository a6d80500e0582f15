#include "wells/group_control.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace porograph {
namespace {

struct Member {
  Well* well;
  double uptime;  ///< Of the group and those above it, which its own target does not count.
};

double expected_flow(const Well& well) {
  return std::min(well.limit,
                  well.mode == WellMode::pressure ? std::max(well.flow, 0.0) : unlimited);
}

/// What the wells give of one kind of rate, as things stand.
double total(std::span<const Member> members, RateKind kind) {
  double sum = 0.0;
  for (const auto [well, uptime] : members) {
    const double flow = expected_flow(*well);
    sum += well->content(kind) * (flow == unlimited ? well->flow : flow) / uptime;
  }
  return sum;
}

void share_out(std::span<const Member> members, RateKind kind, double target) {
  if (target == unlimited) return;
  struct Claim {
    Well* well;
    double content;  ///< Of the group's rate, in each unit of flow.
    double guide;    ///< A flow.
    double level;    ///< The multiple of its guide at which the well can give no more.
  };
  std::vector<Claim> claims;
  double slope = 0.0;
  for (const auto [well, uptime] : members) {
    const double content = well->content(kind) / uptime;
    if (content == 0.0) continue;
    const std::optional<double>& given = well->settings->guide_rate;
    const double guided = std::max(
        well->content(well->settings->injector ? RateKind::water : well->settings->guide_kind),
        1e-6);
    // Guides share out the group's rate, so a well with downtime flows harder while it is up.
    const double guide = given ? *given / guided : well->potential / well->efficiency;
    if (!well->settings->under_group_control) {
      target -= content * std::min(expected_flow(*well), std::max(well->potential, well->flow));
      continue;
    }
    const double positive_guide = std::max(guide, 1e-30);
    claims.push_back({well, content, positive_guide, expected_flow(*well) / positive_guide});
  }
  std::ranges::sort(claims, {}, &Claim::level);
  std::vector<double> slopes(claims.size());
  for (std::size_t at = claims.size(); at-- > 0;)
    slopes[at] = slope += claims[at].content * claims[at].guide;

  for (std::size_t at = 0; at < claims.size(); ++at) {
    const double level = std::max(target, 0.0) / slopes[at];
    if (level > claims[at].level) {
      target -= claims[at].content * claims[at].guide * claims[at].level;
      continue;
    }
    for (const Claim& claim : claims) {
      if (level * claim.guide >= claim.well->limit) continue;
      claim.well->limit = level * claim.guide;
      claim.well->limited_by = WellControl::group;
    }
    return;
  }
}

}  // namespace

void apply_group_limits(std::span<const GroupSettings> groups, std::span<Well> wells) {
  const auto has_limits = [](const GroupSettings& group) {
    return group.production != RateLimits{} || group.injection != RateLimits{} ||
           group.voidage_fraction != unlimited || group.reinjection_fraction != unlimited;
  };
  if (std::ranges::none_of(groups, has_limits)) return;

  std::vector<std::vector<Member>> producers(groups.size()), injectors(groups.size());
  for (Well& well : wells) {
    if (!well.flowing()) continue;
    double below = well.settings->efficiency;
    for (Index group = well.settings->group; group != no_index; group = groups[group].parent) {
      (well.settings->injector ? injectors : producers)[group].push_back(
          {&well, well.efficiency / below});
      below *= groups[group].efficiency;
    }
  }
  std::vector<int> depth(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (Index above = groups[group].parent; above != no_index; above = groups[above].parent)
      ++depth[group];
  }
  std::vector<Index> deepest_first(groups.size());
  std::iota(deepest_first.begin(), deepest_first.end(), 0);
  std::ranges::stable_sort(deepest_first, [&](Index a, Index b) { return depth[a] > depth[b]; });

  for (const Index group : deepest_first) {
    for (const KindOfLimit& limit : kinds_of_limit) {
      share_out(producers[group], limit.kind, groups[group].production.*limit.limit);
    }
  }
  for (const Index group : deepest_first) {
    RateLimits limits = groups[group].injection;
    const auto replace = [&](double& limit, double fraction, RateKind kind) {
      if (fraction != unlimited) limit = std::min(limit, fraction * total(producers[group], kind));
    };
    replace(limits.reservoir, groups[group].voidage_fraction, RateKind::reservoir);
    replace(limits.water, groups[group].reinjection_fraction, RateKind::water);
    for (const KindOfLimit& limit : kinds_of_limit) {
      share_out(injectors[group], limit.kind, limits.*limit.limit);
    }
  }
}

}  // namespace porograph
