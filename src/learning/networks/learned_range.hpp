#pragma once

#include <array>
#include <string>
#include <string_view>

#include "learning/nn/tensor_file.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// The least and the most that a model saw in training of a few measures with no units.
class TrainingRange {
 public:
  static constexpr std::array<std::string_view, 5> measures{
      "nodes", "edges_per_node", "log_conductance_deviation", "strongest_edge_share",
      "storage_share"};

  /// Holds nothing.
  TrainingRange();
  explicit TrainingRange(const nn::TensorFile& file);
  void store(nn::TensorFile& file) const;

  void include(const PressureSystem& system);

  /// A warning that names each measure of `system` that lies outside; empty if none does.
  std::string objection(const PressureSystem& system, std::string_view model) const;

 private:
  std::array<double, measures.size()> least_, most_;
};

}  // namespace porograph
