#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/monitor.hpp"
#include "engine/reservoir_step.hpp"
#include "model/case.hpp"

namespace porograph {

/// One pressure step, kept to train or test a learned method on.
struct Sample {
  std::shared_ptr<const Grid> grid;
  PressureSystem system;
  std::vector<double> saturation;
  std::vector<double> start;  ///< The pressure before the step, with the fixed nodes imposed.

  ReservoirStep step() const { return {system, *grid, saturation, start}; }
};

/// A deck or a file from `generate`. A deck that `run` refuses gives its single-phase stand-in.
std::shared_ptr<const Case> read_any_case(const std::filesystem::path& path,
                                          const Monitor& monitor);

/// The first step of a case, from rest.
Sample first_sample(const std::shared_ptr<const Case>& model);

/// That and later steps of its run, `count` in all, spread evenly over its report dates.
std::vector<Sample> run_samples(const std::shared_ptr<const Case>& model, int count,
                                const Monitor& monitor = {});

/// The first step of a generated field.
Sample field_sample(std::uint64_t seed, int cells);
/// The first step of one of the paper's Voronoi reservoirs.
Sample voronoi_sample(std::string_view suite, std::uint64_t seed, int cells);

}  // namespace porograph
