#pragma once

#include "learning/networks/learned_multigrid.hpp"
#include "learning/study/findings.hpp"
#include "model/case.hpp"

namespace porograph::study {

/// Runs a case to its end with each choice of method, one after another, and scores the iterations
/// and the seconds spent on pressure, set-up and inference included. "classical", "formula" and
/// "learned" are preconditioners after the history proposal, and "auto" chooses by itself.
void score_runs(const std::shared_ptr<const Case>& model, double tolerance,
                const std::shared_ptr<const MultigridNetwork>& network, const Monitor& monitor,
                Scores& scores);

}  // namespace porograph::study
