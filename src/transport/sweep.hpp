#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "case/saturation_functions.hpp"

namespace porograph {

/// Phases in single precision, for values that only decide shares.
struct FloatPhases {
  float water = 0.0F;
  float oil = 0.0F;

  FloatPhases() = default;
  FloatPhases(Phases values)
      : water(static_cast<float>(values.water)), oil(static_cast<float>(values.oil)) {}
  operator Phases() const { return {water, oil}; }
};

/// The working state of SaturationTransport, and the sweeps over it.
struct Sweep {
  struct alignas(64) Node {
    Phases held;  ///< Surface volumes, after all that has moved so far.
    FloatPhases shrinkage;
    FloatPhases fluidity;
    FloatPhases mobility;
    FloatPhases carried;  ///< Surface volume in each reservoir volume that leaves.
    float volume = 0.0F;
    float saturation = 0.0F;
    float capillary_pressure = 0.0F;
    float slack = 0.0F;  ///< What neighbours may yet change before the node is solved again.
  };
  /// How much the water that earlier nodes moved depends on what they guessed of a node.
  struct Exposure {
    FloatPhases mobility;
    float capillary_pressure = 0.0F;
  };
  struct Face {
    Index neighbour;
    Index edge;  ///< Complemented (~) if it points from the neighbour.
  };
  /// A node's faces: to earlier nodes from `first`, to later ones from `first_later`.
  struct Visit {
    Index node;
    Index first;
    Index first_later;
  };

  /// Solves every node once. The earlier node of each face decides what crosses it.
  void solve_all();
  /// Solves the nodes that wait, each with all of its faces. Returns how many there were.
  Index solve_waiting();
  void mark_waiting(Index node) {
    waiting[place[node] / 64] |= std::uint64_t{1} << place[node] % 64;
  }

  const SaturationFunctions* functions = nullptr;
  bool capillary = false;
  Index cell_count = 0;
  double duration = 0.0;
  std::span<const double> flux;
  std::span<const double> transmissibility;
  std::span<const float> buoyancy;

  std::vector<Visit> visits;  ///< In flow order, and then one that ends the faces.
  std::vector<Face> faces;
  std::vector<Index> place;
  Index most_faces = 0;

  std::vector<Node> nodes;
  std::vector<Exposure> exposure;
  std::vector<Phases> moved;
  std::vector<std::uint64_t> waiting;  ///< A bit for each place.
};

}  // namespace porograph
