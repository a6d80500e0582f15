#pragma once

#include <filesystem>

#include "learning/audit/dataset.hpp"

namespace porograph::audit {

inline constexpr int predictions_version = 1;

/// Predictions for every step of `dataset`, from an .npz file laid out as docs/audit.md says.
/// Throws InputError for a damaged file, a wrong shape, NaN or another graph.
Surrogate read_predictions(const std::filesystem::path& path, const Dataset& dataset,
                           const Monitor& monitor = {});

}  // namespace porograph::audit
