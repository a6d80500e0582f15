#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "transport/phase_lanes.hpp"

namespace porograph {

/// An order of the nodes that follows a flux, cut into levels. A node's number in it is its place.
/// No two nodes of a level are neighbours, so they can be solved at once.
struct SweepOrder {
  /// An edge as one of its nodes sees it. Links are the edges, in the order of their earlier nodes.
  struct Face {
    Index neighbour;
    Index link;
  };
  /// A place's links to later places, and its faces to earlier ones, run up to the next place's.
  struct Visit {
    Index first_link;
    Index first_earlier;
  };

  SweepOrder() = default;
  /// Edges whose `buoyancy` is not zero come first at each node, which keeps batches alike.
  SweepOrder(const Graph& graph, std::span<const double> flux, std::span<const float> buoyancy);

  Index size() const { return static_cast<Index>(place.size()); }

  std::vector<Index> node;   ///< For each place.
  std::vector<Index> place;  ///< For each node.
  std::vector<Index> level_start;
  std::vector<Visit> visits;
  std::vector<Index> later;  ///< For each link, its later place.
  std::vector<Face> earlier;
  std::vector<Index> link;  ///< For each edge; complemented (~) if it points to its earlier node.
  Index most_faces = 0;
};

/// The working state of SaturationTransport, by place and link, and the sweeps over it. After the
/// last node and the last link comes a spare one, which fills out batches.
struct Sweep {
  /// Fields are read four at a time.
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
  /// From the earlier node to the later, over the whole step.
  struct alignas(16) Link {
    float volume = 0.0F;
    float pull = 0.0F;  ///< Of gravity.
    FloatPhases moved;  ///< Surface volumes.
  };

  /// Solves every node once. The earlier node of each link decides what crosses it.
  void solve_all();
  /// Solves the nodes that wait, each with all of its faces. Returns how many there were.
  Index solve_waiting();
  void mark_waiting(Index place) { waiting[place / 64] |= std::uint64_t{1} << place % 64; }

  SaturationCurves curves;
  Index cell_count = 0;
  float duration = 0.0F;
  SweepOrder order{};
  std::vector<Node> nodes{};
  std::vector<Link> links{};
  std::vector<float> transmissibility{};  ///< For each link; empty without capillarity.
  /// How much the water that earlier nodes moved depends on what they guessed of a node's two
  /// mobilities and its capillary pressure.
  std::vector<Quad> exposure{};
  std::vector<std::uint64_t> waiting{};  ///< A bit for each place.
};

}  // namespace porograph
