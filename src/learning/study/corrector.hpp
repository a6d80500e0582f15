#pragma once

#include <string>
#include <vector>

#include "learning/study/laboratory.hpp"

// The two starting pressures of the paper's 3.7.
namespace porograph::study {

/// The last step's converged pressure, scaled to this step's total rate.
std::vector<double> previous_pressure(const Subject& subject, int step);

/// Trains the paper's network to correct that pressure, in reservoirs whose wells switch.
Model train_corrector(const Laboratory& lab, const std::string& role);

}  // namespace porograph::study
