#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/case.hpp"
#include "model/description.hpp"
#include "model/requests.hpp"

namespace porograph {

/// One quantity at each report date, in the case's own units.
struct SummaryVector {
  std::string key;      ///< FOPT, WOPR:P1, RPR:2, BPR:1,1,3 or CWIR:I1:1,1,3.
  std::string keyword;  ///< WOPR.
  std::string name;     ///< Of the well or group, if any.
  int number = 0;       ///< Of the region, aquifer or cell, counted from 1, if any.
  std::string unit;
  std::vector<double> values;
};

/// The dates so far, in seconds since the start, and each vector's values at them.
struct SummaryHistory {
  std::vector<double> times;
  std::vector<SummaryVector> vectors;
};

/// What a deck asks of a summary.
struct SummaryPlan {
  SummaryPlan(std::vector<SummaryRequest> asked, std::span<const RegionField> numberings);

  std::vector<SummaryRequest> requests;
  std::vector<RegionField> regions;  ///< Those that the requests may need.
};

/// The summary vectors of a run: TIME, the main ones of the field and the wells, and those that the
/// deck asks for.
class Summary {
 public:
  /// For the wells of `state`, after the dates of `earlier`. A vector that it lacks is NaN at
  /// those.
  Summary(std::shared_ptr<const Case> model, std::shared_ptr<const SummaryPlan> plan,
          const State& state, const SummaryHistory& earlier = {});
  Summary(Summary&&) noexcept;
  Summary& operator=(Summary&&) noexcept;
  ~Summary();

  /// Adds the vectors of wells that are new in `state`, which were zero until now.
  void add_wells(const State& state);
  /// Adds a date.
  void record(const State& state);

  const SummaryHistory& history() const;
  const std::shared_ptr<const SummaryPlan>& plan() const;
  std::span<const SummaryVector> vectors() const { return history().vectors; }
  /// Throws InputError if there is no such vector.
  const SummaryVector& operator[](std::string_view key) const;
  /// The report dates so far, in ISO 8601, with the time of day if any has one.
  std::vector<std::string> dates() const;
  /// What was asked for and is not among the vectors.
  std::span<const std::string> missing() const;

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace porograph
