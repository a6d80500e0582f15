#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ensemble/results.hpp"
#include "report/page.hpp"

namespace porograph {
namespace {

using Results = EnsembleResults;
using report::readable;

struct Fan {
  std::string_view keyword;
  std::string_view title;
  int colour;
};
constexpr int water = 0;
constexpr int oil = 1;
constexpr int other = 2;
constexpr std::array<Fan, 6> field_fans{{{"FOPT", "Oil produced", oil},
                                         {"FOPR", "Oil rate", oil},
                                         {"FWPT", "Water produced", water},
                                         {"FWCT", "Water cut", water},
                                         {"FWIT", "Water injected", water},
                                         {"FPR", "Mean pressure", other}}};
constexpr std::array<Fan, 4> well_fans{{{"WOPR", "Oil rate", oil},
                                        {"WWPR", "Water rate", water},
                                        {"WWIR", "Injection rate", water},
                                        {"WBHP", "Bottom-hole pressure", other}}};

report::Chart fan_chart(const Results& results, const Results::Curve& curve, const Fan& fan) {
  report::Series series{.name = "P50, in a band from P90 to P10", .colour = fan.colour};
  for (std::size_t at = 0; at < results.times.size(); ++at) {
    series.x.push_back(results.times[at] / units::day);
    series.y.push_back(curve.spread[at].p50);
    series.low.push_back(curve.spread[at].p90);
    series.high.push_back(curve.spread[at].p10);
  }
  return {.title = std::string(fan.title),
          .x = {.label = "Date", .start = results.start},
          .y = {.label = curve.unit.empty() ? curve.keyword : curve.keyword + ", " + curve.unit},
          .series = {std::move(series)}};
}

void add_fans(report::Page& page, const Results& results) {
  page.section("Field");
  for (const Fan& fan : field_fans) {
    if (const auto* curve = results.find(fan.keyword)) page.add(fan_chart(results, *curve, fan));
  }
  page.section("Wells");
  for (const Fan& fan : well_fans) {
    for (const auto& curve : results.curves) {
      const auto is_zero = [](double value) { return value == 0.0; };
      if (curve.keyword != fan.keyword || std::ranges::all_of(curve.values, is_zero)) continue;
      page.add(fan_chart(results, curve, fan), {{"Well", curve.name}});
    }
  }
}

std::size_t place_in(std::vector<std::string>& names, const std::string& name) {
  const std::size_t place = std::ranges::find(names, name) - names.begin();
  if (place == names.size()) names.push_back(name);
  return place;
}

void add_links(report::Page& page, const Results& results, std::string_view measure,
               const std::string& option) {
  report::Matrix median{.title = "P50 share", .caption = "Injectors are rows."};
  std::map<std::pair<std::size_t, std::size_t>, const Spread*> spreads;
  for (const auto& link : results.links) {
    if (link.measure != measure) continue;
    spreads[{place_in(median.rows, link.injector), place_in(median.columns, link.producer)}] =
        &link.spread;
  }
  median.values.assign(median.rows.size() * median.columns.size(), NAN);
  report::Matrix width = median;
  width.title = "P10 less P90";
  width.caption = "A wide spread marks a link that the geology leaves uncertain.";
  for (const auto& [place, spread] : spreads) {
    const std::size_t at = place.first * median.columns.size() + place.second;
    median.values[at] = spread->p50;
    width.values[at] = spread->p10 - spread->p90;
  }
  page.add(median, {{"Measure", option}});
  page.add(width, {{"Measure", option}});
}

report::Table members_table(const Results& results) {
  report::Table table{.header = {"Member", "Worst bound", "Seconds", "Status"}};
  for (const auto& [name, error, seconds, worst_bound] : results.members) {
    table.rows.push_back({name, worst_bound, seconds, error.empty() ? "done" : "failed: " + error});
  }
  // Failed members first.
  std::stable_partition(table.rows.begin(), table.rows.end(),
                        [](const auto& row) { return std::isnan(std::get<double>(row[1])); });
  return table;
}

}  // namespace

std::vector<std::string> EnsembleResults::summary() const {
  std::vector<std::string> lines{
      fmt::format("{} of {} members finished", good_count, members.size())};
  if (reused_count > 0) lines[0] += fmt::format(", {} of them in an earlier run", reused_count);
  lines[0] += good_count == members.size() ? "." : ". The figures leave out those that failed.";
  if (const Curve* total = find("FOPT")) {
    const Spread& last = total->spread.back();
    lines.push_back(fmt::format("Oil produced by {}: P90 {}, P50 {}, P10 {} {}.",
                                report::iso_date(start, times.back()), readable(last.p90),
                                readable(last.p50), readable(last.p10), total->unit));
  }
  lines.emplace_back(percentile_convention);
  return lines;
}

std::string EnsembleResults::html() const {
  report::Page page("Ensemble forecast");
  for (const std::string& line : summary()) page.summary(line);
  if (const Curve* total = find("FOPT")) {
    const Spread& last = total->spread.back();
    page.headline("Oil, P90 (low)", readable(last.p90) + ' ' + total->unit);
    page.headline("Oil, P50", readable(last.p50) + ' ' + total->unit);
    page.headline("Oil, P10 (high)", readable(last.p10) + ' ' + total->unit);
  }
  add_fans(page, *this);
  if (!links.empty()) {
    page.section("Links between wells",
                 "The share of each injector that reaches each producer, at the last date.");
    add_links(page, *this, "steady", "Water (steady allocation)");
    add_links(page, *this, "hydraulic", "Pressure (hydraulic response)");
  }
  page.section("Members");
  page.add(members_table(*this));
  for (const std::string& warning : warnings) page.text(warning);
  return page.html();
}

}  // namespace porograph
