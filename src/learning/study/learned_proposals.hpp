#pragma once

#include "learning/networks/transfer.hpp"
#include "learning/study/findings.hpp"
#include "learning/train/learned_samples.hpp"

namespace porograph::study {

/// Scores one step's raw flux error, and the seconds that it took, for the network, its ensemble,
/// the paper's network, and one to four classical cycles. For the network it also scores three
/// signs of that error that need no exact answer: "spread", "residual" and "bound".
void score_proposals(const TransferNetwork& network, const Sample& sample, Scores& scores);

/// For each sign, the mean error of the steps that it trusts most, against the share that is kept.
void add_risk_coverage(std::span<const Scores> scores, int replicates, Findings& findings);

}  // namespace porograph::study
