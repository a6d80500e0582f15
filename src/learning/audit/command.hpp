#pragma once

#include <filesystem>
#include <span>

#include "learning/audit/audit.hpp"

namespace porograph {

/// The reference history of a deck, or of a file from `generate`.
audit::Dataset load_dataset(const std::filesystem::path& path, const Monitor& monitor = {});

/// Adds the next of `case_count` cases to an audit. `predictions` has a file for each case, or is
/// one folder that holds NAME.npz for each case NAME.
void audit_stored(audit::Audit& audit, const audit::Dataset& dataset, std::size_t case_count,
                  std::span<const std::filesystem::path> predictions, const Monitor& monitor = {});

/// One of Porograph's own networks as a model to audit; the shipped one if the path is empty.
audit::Surrogate network_surrogate(const std::filesystem::path& model);

/// Writes audit.json and report.html.
void write_audit(const audit::Audit& audit, const std::filesystem::path& folder);

}  // namespace porograph
