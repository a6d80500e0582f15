#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "engine/step.hpp"
#include "results/summary.hpp"

namespace porograph {

/// NAME.SMSPEC and NAME.UNSMRY in `folder`. `earlier_run` is the root name, from where they will
/// lie, of the run that this one restarts.
void write_summary_files(const std::filesystem::path& folder, const Case& model,
                         const Summary& summary, const std::string& earlier_run);

/// `summary.csv`: DATE and every vector, with a row for each report date.
std::string summary_table(const Summary& summary);
/// `steps.csv`: a row for each pressure solve.
std::string steps_table(std::span<const StepRecord> steps);

/// NAME.PRT: the warnings, the closing summary, and the counts that ERT reads.
std::string print_file(const Case& model, std::span<const std::string> warnings,
                       std::string_view closing);

}  // namespace porograph
