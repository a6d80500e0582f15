#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "deck/opm/input.hpp"
#include "model/case.hpp"

namespace Opm {  // NOLINT(readability-identifier-naming)
class Schedule;
}

namespace porograph::deck {

/// What the keywords say of each well's limits, report step by report step. opm-common tells only
/// of keywords that change something. It also loses a WELTARG limit that the well did not have
/// before, or takes it to be in METRIC units; and it lets WELOPEN open no well without crossflow
/// that has no limit on its oil or water.
class WellTargets {
 public:
  WellTargets(const Opm::Schedule& given, const Input& input, const Case& model);

  /// Reads the keywords that lead to the next report step.
  std::vector<Restatement> next_step();
  /// Sets what WELTARG and WELOPEN have given since the well's last control keyword.
  void apply(Index well, WellSettings& settings) const;

 private:
  void read(const Opm::DeckKeyword& keyword, std::vector<Restatement>& restated);

  const Opm::Schedule& given_;
  const Input& input_;
  UnitSystem units_;
  std::unordered_map<std::string, Index> wells_;
  /// For each well, by Restatement::Part: a limit in SI, or 1 for a status that is open.
  std::vector<std::map<int, double>> targets_;
  std::size_t next_keyword_ = 0;
  std::size_t steps_read_ = 0;  ///< Those that the keywords so far have ended.
  std::size_t step_ = 0;
};

}  // namespace porograph::deck
