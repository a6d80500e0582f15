#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learning/study/study.hpp"
#include "report/page.hpp"

namespace porograph::study {

using Names = std::vector<std::string>;

/// What was measured on one reservoir. Values under one name, from different steps or training
/// seeds, are averaged.
class Scores {
 public:
  struct Entry {
    std::string method, metric;
    double sum = 0.0;
    int count = 0;
  };

  /// Leaves out NaN.
  void add(std::string_view method, std::string_view metric, double value);
  /// NaN if there is none.
  double mean(std::string_view method, std::string_view metric) const;
  std::span<const Entry> entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

/// A figure from the paper's text.
struct PaperFigure {
  std::string_view case_name, method, metric;
  double value;
};

/// The results of one study, and its part of the report.
class Findings {
 public:
  Findings(std::string_view study, std::span<const PaperFigure> paper, int replicates,
           report::Page& page)
      : study_(study), paper_(paper), replicates_(replicates), page_(page) {}

  void add(std::string_view case_name, std::string_view method, std::string_view metric,
           Estimate estimate);
  /// A figure that has no interval.
  void add(std::string_view case_name, std::string_view method, std::string_view metric,
           double value, std::size_t count);
  /// The mean over reservoirs of everything in `scores`.
  void add_means(std::string_view case_name, std::span<const Scores> scores);
  /// The paired fall in `metric` from `before` to `method`, called `metric` + `suffix`.
  void add_reduction(std::string_view case_name, std::span<const Scores> scores,
                     std::string_view before, std::string_view method, std::string_view metric,
                     std::string_view suffix = "_reduction");
  /// Repeats the least and the greatest of some cases' results, as the cases "least" and
  /// "greatest" + `suffix`: the paper often gives only that range.
  void add_range(const Names& cases, std::string_view method, std::string_view metric,
                 std::string_view suffix = "");

  /// NaN if there is no such result.
  Estimate find(std::string_view case_name, std::string_view method, std::string_view metric) const;
  /// That range in words, as percentages.
  std::string range(const Names& cases, std::string_view method, std::string_view metric) const;
  const std::vector<StudyResult>& results() const { return results_; }

  /// A chart of one metric over cases, with intervals, and the paper's figures if it has any.
  void plot(std::string_view title, const report::Axis& axis, const Names& cases,
            const Names& methods, std::string_view metric, const report::Choices& when = {});
  /// The tables that close the study's section.
  void tabulate();
  report::Page& page() { return page_; }

 private:
  std::pair<Estimate, Estimate> extremes(const Names& cases, std::string_view method,
                                         std::string_view metric) const;
  double in_paper(std::string_view case_name, std::string_view method,
                  std::string_view metric) const;

  std::string study_;
  std::span<const PaperFigure> paper_;
  int replicates_;
  report::Page& page_;
  std::vector<StudyResult> results_;
};

}  // namespace porograph::study
