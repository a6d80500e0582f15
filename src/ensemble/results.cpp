#include "ensemble/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/csv.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/statistics.hpp"
#include "report/page.hpp"

namespace porograph {
namespace {

using Results = EnsembleResults;

/// A good member, with its vectors by key and its rows by date in seconds since 1970.
struct Lookup {
  const MemberResult* result;
  std::map<std::string_view, const SummaryVector*> vectors;
  std::map<std::int64_t, std::size_t> rows;

  explicit Lookup(const MemberResult& member) : result(&member) {
    for (const SummaryVector& vector : member.vectors) vectors[vector.key] = &vector;
    const std::vector<double>& days = vectors.at("TIME")->values;
    for (std::size_t row = 0; row < days.size(); ++row) {
      rows[member.start + std::llround(days[row] * units::day)] = row;
    }
  }
};

std::vector<Lookup> gather_members(const Ensemble& ensemble, Results& results) {
  std::vector<Lookup> good;
  std::set<std::string_view> warned;
  for (std::size_t m = 0; m < ensemble.members().size(); ++m) {
    const MemberResult& result = ensemble.result(m);
    const std::string& name = ensemble.members()[m].name;
    results.members.push_back(
        {name, result.error, result.seconds, result.failed() ? NAN : result.worst_bound});
    if (result.failed()) continue;
    if (!good.empty() && result.units != good[0].result->units) {
      throw InputError(fmt::format("{} is in {} units and earlier members in {}; use one system",
                                   name, result.units, good[0].result->units));
    }
    good.emplace_back(result);
    for (const std::string& warning : result.warnings) {
      if (warned.insert(warning).second)
        results.warnings.push_back(fmt::format("{}: {}", name, warning));
    }
  }
  if (!good.empty()) return good;
  const std::string message =
      fmt::format("every member failed. {}: {}", results.members[0].name, results.members[0].error);
  if (ensemble.result(0).bad_input) throw InputError(message);
  throw std::runtime_error(message);
}

/// The keys of one of the members' maps that all of them have.
template <class Key, class Value>
std::set<Key> shared(std::span<const Lookup> good, std::map<Key, Value> Lookup::*map,
                     std::string_view what, std::vector<std::string>& warnings) {
  std::map<Key, std::size_t> counts;
  for (const Lookup& member : good) {
    for (const auto& entry : member.*map) ++counts[entry.first];
  }
  std::set<Key> keys;
  for (const auto& [key, count] : counts) {
    if (count == good.size()) keys.insert(key);
  }
  if (keys.size() < counts.size()) {
    warnings.push_back(
        fmt::format("only {} of the {} {} are in every member; the rest are left out", keys.size(),
                    counts.size(), what));
  }
  return keys;
}

Results::Curve gather_curve(const SummaryVector& vector, std::span<const Lookup> good,
                            const std::set<std::int64_t>& dates) {
  Results::Curve curve{vector.key, vector.keyword, vector.name, vector.unit};
  std::vector<std::vector<double>> by_date(dates.size());
  for (const Lookup& member : good) {
    const std::vector<double>& values = member.vectors.at(vector.key)->values;
    auto column = by_date.begin();
    for (const std::int64_t date : dates) {
      curve.values.push_back(values[member.rows.at(date)]);
      (column++)->push_back(curve.values.back());
    }
  }
  for (auto& column : by_date) curve.spread.emplace_back(std::move(column));
  return curve;
}

std::vector<Results::Link> gather_links(std::span<const Lookup> good) {
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<double>> shares;
  for (std::size_t m = 0; m < good.size(); ++m) {
    for (const auto& [injector, producer, measure, share] : good[m].result->links) {
      shares.try_emplace({injector, producer, measure}, good.size(), NAN).first->second[m] = share;
    }
  }
  std::vector<Results::Link> links;
  links.reserve(shares.size());
  for (const auto& [key, values] : shares) {
    links.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), values, Spread(values)});
  }
  return links;
}

CsvWriter with_spread_columns(std::vector<std::string> header) {
  header.insert(header.end(), {"min", "p90", "p50", "p10", "max", "mean", "n"});
  return CsvWriter(header);
}

void operator<<(CsvWriter& table, const Spread& spread) {
  table << spread.least << spread.p90 << spread.p50 << spread.p10 << spread.most << spread.mean
        << spread.count;
}

std::string percentiles_table(const Results& results) {
  CsvWriter table = with_spread_columns({"vector", "unit", "date"});
  const std::vector<std::string> dates = results.dates();
  for (const auto& curve : results.curves) {
    for (std::size_t at = 0; at < dates.size(); ++at) {
      table << curve.key << curve.unit << dates[at] << curve.spread[at];
    }
  }
  return table.text();
}

std::string links_table(const Results& results) {
  CsvWriter table = with_spread_columns({"injector", "producer", "measure"});
  for (const auto& link : results.links) {
    table << link.injector << link.producer << link.measure << link.spread;
  }
  return table.text();
}

std::string members_table(const Results& results) {
  CsvWriter table({"member", "status", "FOPT", "worst_bound", "seconds", "error"});
  const Results::Curve* oil = results.find("FOPT");
  std::size_t good = 0;
  for (const auto& [name, error, seconds, worst_bound] : results.members) {
    table << name << (error.empty() ? "done" : "failed")
          << (error.empty() && oil ? oil->values[++good * results.times.size() - 1] : NAN)
          << worst_bound << seconds << error;
  }
  return table.text();
}

}  // namespace

Spread::Spread(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  mean = porograph::mean(values);
  count = static_cast<int>(values.size());
  std::ranges::sort(values);
  least = quantile(values, 0.0);
  p90 = quantile(values, 0.1);
  p50 = quantile(values, 0.5);
  p10 = quantile(values, 0.9);
  most = quantile(values, 1.0);
}

EnsembleResults::EnsembleResults(const Ensemble& ensemble) : reused_count(ensemble.reused_count()) {
  const std::vector<Lookup> good = gather_members(ensemble, *this);
  good_count = good.size();
  const MemberResult& first = *good[0].result;
  start = std::chrono::sys_seconds(std::chrono::seconds(first.start));
  const auto dates = shared(good, &Lookup::rows, "report dates", warnings);
  if (dates.empty()) {
    throw InputError("the members share no report date, so their forecasts cannot be compared");
  }
  for (const std::int64_t date : dates) times.push_back(static_cast<double>(date - first.start));
  const auto keys = shared(good, &Lookup::vectors, "summary vectors", warnings);
  for (const SummaryVector& vector : first.vectors) {
    if (keys.contains(vector.key)) curves.push_back(gather_curve(vector, good, dates));
  }
  links = gather_links(good);
}

std::vector<std::string> EnsembleResults::dates() const {
  std::vector<std::string> list;
  list.reserve(times.size());
  for (const double time : times) list.push_back(report::iso_date(start, time));
  return list;
}

const Results::Curve* EnsembleResults::find(std::string_view key) const {
  const auto curve = std::ranges::find(curves, key, &Curve::key);
  return curve == curves.end() ? nullptr : &*curve;
}

void EnsembleResults::write(const std::filesystem::path& folder) const {
  const StagedFolder staged(folder);
  staged.write("percentiles.csv", percentiles_table(*this));
  staged.write("links.csv", links_table(*this));
  staged.write("members.csv", members_table(*this));
  staged.write("report.html", html());
  staged.commit("members.csv");
}

EnsembleResults conclude(const Ensemble& ensemble) {
  EnsembleResults results(ensemble);
  const RunOptions& options = ensemble.options();
  if (options.output) results.write(*options.output);
  for (const std::string& warning : results.warnings) options.monitor.warn(warning);
  return results;
}

}  // namespace porograph
