#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/reservoir_step.hpp"
#include "learning/networks/network_mesh.hpp"
#include "learning/nn/matrix.hpp"

namespace porograph {

/// The choices that the paper's studies vary. None changes the number of parameters.
struct NetworkDesign {
  Grouping grouping = Grouping::transmissibility;
  /// Whether the network answers for a unit rate (eq. 3), or sees the rate and answers directly.
  bool rate_equivariant = true;
  bool operator==(const NetworkDesign&) const = default;
};

/// One pressure step as the network sees it: on cells and faces, without units.
struct NetworkInput {
  static constexpr std::array<std::string_view, 10> node_features{
      "x",      "y",        "log_permeability", "log_pore_volume",   "saturation",
      "source", "injector", "producer",         "injector_distance", "producer_distance"};
  static constexpr std::array<std::string_view, 5> edge_features{
      "dx", "dy", "distance", "log_transmissibility", "mobility"};
  static constexpr Index log_transmissibility = 3;  ///< Its column.

  std::shared_ptr<const NetworkMesh> mesh;
  nn::Matrix nodes;
  nn::Matrix edges;
  /// What an output of 1 adds to the base pressure, and to its Darcy flux.
  double pressure_unit = 0.0;
  double flux_unit = 0.0;
};

/// Turns any pressure step into one like the paper's. The network answers for the residual of a
/// base pressure, with each well's part of it shared among its cells. In the paper's reservoirs the
/// base is zero and the residual is the source.
class NetworkEncoder {
 public:
  NetworkEncoder(const Grid& grid, NetworkDesign design);

  /// By default the base is the previous pressure where there is storage or gravity, and else the
  /// lowest fixed pressure. The result lasts until the next call.
  const NetworkInput& encode(const ReservoirStep& step, std::span<const double> base = {});

  /// Those of the last step, for each node and edge of its system.
  const std::vector<double>& base_pressure() const { return base_; }
  const std::vector<double>& base_flux() const { return base_flux_; }
  /// Adds the network's answer to the base, and gives each well the pressure that balances it.
  /// `flux` may be empty.
  void decode(const ReservoirStep& step, nn::View pressure, nn::View flux,
              Proposal& proposal) const;

 private:
  void choose_base(const ReservoirStep& step, std::span<const double> base);
  void share_out_wells(const ReservoirStep& step);
  void mark_wells(const ReservoirStep& step);
  void mark(std::vector<Index>& marked, std::vector<Index>& cells, const Grid& grid, int flag);

  NetworkDesign design_;
  NetworkInput input_;
  std::vector<double> base_, base_flux_, residual_;
  std::vector<double> well_conductance_;
  std::vector<bool> fixed_;
  std::vector<Index> injectors_, producers_, found_;
};

}  // namespace porograph
