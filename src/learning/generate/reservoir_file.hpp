#pragma once

#include <filesystem>

#include "learning/generate/reservoir.hpp"
#include "learning/nn/tensor_file.hpp"

// Generated reservoirs are stored as safetensors, so that other tools can open them too.
namespace porograph {

/// Whether a file begins as a generated reservoir does, and no deck or result file can.
bool is_reservoir_file(const std::filesystem::path& path);

nn::TensorFile to_tensors(const Reservoir& reservoir);
/// Throws InputError for a file that is damaged, of another kind or from a later release.
Reservoir reservoir_from(const nn::TensorFile& file);

void write_reservoir(const std::filesystem::path& path, const Reservoir& reservoir);
Reservoir read_reservoir(const std::filesystem::path& path);

/// The same as a case for the deck engine, named after the file.
inline Case read_reservoir_case(const std::filesystem::path& path) {
  return to_case(read_reservoir(path), path.stem().string());
}

}  // namespace porograph
