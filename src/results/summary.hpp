#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/state.hpp"
#include "results/grid_files.hpp"
#include "results/requests.hpp"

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

/// The summary vectors of a run: TIME, the main ones of the field and the wells, and those that the
/// deck asks for.
class Summary {
 public:
  Summary(std::shared_ptr<const Case> model, std::span<const SummaryRequest> requests = {},
          std::span<const RegionField> regions = {});
  Summary(Summary&&) noexcept;
  Summary& operator=(Summary&&) noexcept;
  ~Summary();

  /// Takes the state at the start, which oil recovery is measured from.
  void start(const State& state);
  /// Hears each time step, for the totals of regions and connections.
  void step(const State& state, double duration);
  /// Adds the state at the next report date.
  void record(const State& state);

  std::span<const SummaryVector> vectors() const;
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
