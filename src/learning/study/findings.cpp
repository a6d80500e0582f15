#include "learning/study/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace porograph::study {
namespace {

std::vector<double> column(std::span<const Scores> scores, std::string_view method,
                           std::string_view metric) {
  std::vector<double> values(scores.size());
  std::ranges::transform(scores, values.begin(),
                         [&](const Scores& one) { return one.mean(method, metric); });
  return values;
}

template <class Entries>
auto find_entry(Entries& entries, std::string_view method, std::string_view metric) {
  return std::ranges::find_if(entries, [&](const Scores::Entry& entry) {
    return entry.method == method && entry.metric == metric;
  });
}

template <class Rows>
auto find_row(const Rows& rows, std::string_view case_name, std::string_view method,
              std::string_view metric) {
  return std::ranges::find_if(rows, [&](const auto& row) {
    return row.case_name == case_name && row.method == method && row.metric == metric;
  });
}

}  // namespace

void Scores::add(std::string_view method, std::string_view metric, double value) {
  auto entry = find_entry(entries_, method, metric);
  if (entry == entries_.end())
    entry = entries_.insert(entry, {std::string(method), std::string(metric)});
  if (std::isnan(value)) return;
  entry->sum += value;
  ++entry->count;
}

double Scores::mean(std::string_view method, std::string_view metric) const {
  const auto entry = find_entry(entries_, method, metric);
  return entry == entries_.end() || entry->count == 0 ? NAN : entry->sum / entry->count;
}

double Findings::in_paper(std::string_view case_name, std::string_view method,
                          std::string_view metric) const {
  const auto figure = find_row(paper_, case_name, method, metric);
  return figure == paper_.end() ? NAN : figure->value;
}

void Findings::add(std::string_view case_name, std::string_view method, std::string_view metric,
                   Estimate estimate) {
  results_.push_back({study_, std::string(case_name), std::string(method), std::string(metric),
                      estimate, in_paper(case_name, method, metric)});
}

void Findings::add(std::string_view case_name, std::string_view method, std::string_view metric,
                   double value, std::size_t count) {
  add(case_name, method, metric, {value, NAN, NAN, static_cast<int>(count)});
}

void Findings::add_means(std::string_view case_name, std::span<const Scores> scores) {
  for (const Scores::Entry& entry : scores.front().entries()) {
    add(case_name, entry.method, entry.metric,
        bootstrap_mean(column(scores, entry.method, entry.metric), replicates_));
  }
}

void Findings::add_reduction(std::string_view case_name, std::span<const Scores> scores,
                             std::string_view before, std::string_view method,
                             std::string_view metric, std::string_view suffix) {
  add(case_name, method, std::string(metric).append(suffix),
      bootstrap_reduction(column(scores, before, metric), column(scores, method, metric),
                          replicates_));
}

Estimate Findings::find(std::string_view case_name, std::string_view method,
                        std::string_view metric) const {
  const auto row = find_row(results_, case_name, method, metric);
  return row == results_.end() ? Estimate{NAN, NAN, NAN, 0} : row->estimate;
}

std::pair<Estimate, Estimate> Findings::extremes(const Names& cases, std::string_view method,
                                                 std::string_view metric) const {
  Estimate least{NAN, NAN, NAN, 0}, greatest = least;
  for (const std::string& name : cases) {
    const Estimate one = find(name, method, metric);
    if (std::isnan(least.value) || one.value < least.value) least = one;
    if (std::isnan(greatest.value) || one.value > greatest.value) greatest = one;
  }
  return {least, greatest};
}

void Findings::add_range(const Names& cases, std::string_view method, std::string_view metric,
                         std::string_view suffix) {
  const auto [least, greatest] = extremes(cases, method, metric);
  add(std::string("least").append(suffix), method, metric, least);
  add(std::string("greatest").append(suffix), method, metric, greatest);
}

std::string Findings::range(const Names& cases, std::string_view method,
                            std::string_view metric) const {
  const auto [least, greatest] = extremes(cases, method, metric);
  const std::string low = report::percent(least.value), high = report::percent(greatest.value);
  return low == high ? low : fmt::format("{} to {}", low, high);
}

void Findings::plot(std::string_view title, const report::Axis& axis, const Names& cases,
                    const Names& methods, std::string_view metric, const report::Choices& when) {
  report::Chart chart;
  chart.title = title;
  chart.y = axis;
  // What follows a comma is the same for all the cases of a chart.
  for (const std::string& name : cases)
    chart.x.categories.push_back(name.substr(0, name.find(',')));
  const auto mark = axis.log ? report::Mark::line_and_points : report::Mark::bars;
  for (const std::string& method : methods) {
    report::Series ours{.name = method, .mark = mark};
    report::Series theirs{.name = method + " (paper)", .mark = mark};
    for (const std::string& name : cases) {
      const Estimate estimate = find(name, method, metric);
      ours.y.push_back(estimate.value);
      ours.low.push_back(estimate.low);
      ours.high.push_back(estimate.high);
      theirs.y.push_back(in_paper(name, method, metric));
    }
    chart.series.push_back(std::move(ours));
    if (std::ranges::any_of(theirs.y, [](double value) { return !std::isnan(value); })) {
      chart.series.push_back(std::move(theirs));
    }
  }
  page_.add(chart, when);
}

void Findings::tabulate() {
  report::Table all{.title = "All results",
                    .header = {"Case", "Method", "Metric", "Value", "95% low", "95% high",
                               "Reservoirs", "Paper"}};
  report::Table compared{
      .title = "Beside the paper",
      .caption = "Least and greatest are taken over the cases, where the paper gives a range.",
      .header = all.header};
  for (const StudyResult& row : results_) {
    all.rows.push_back({row.case_name, row.method, row.metric, row.estimate.value, row.estimate.low,
                        row.estimate.high, static_cast<double>(row.estimate.count), row.paper});
    if (!std::isnan(row.paper)) compared.rows.push_back(all.rows.back());
  }
  if (!compared.rows.empty()) page_.add(compared);
  page_.add(all);
}

}  // namespace porograph::study
