#pragma once

#include <cstdint>
#include <vector>

#include "core/memory.hpp"
#include "model/settings.hpp"
#include "transport/phase_lanes.hpp"
#include "transport/sweep_order.hpp"

namespace porograph {

/// The working state of SaturationTransport, by place and link, and the sweeps over it.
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

  /// `chosen` is for the batch that is being made up.
  enum class Turn : std::uint8_t { settled, waiting, chosen };

  /// Solves every node; the earlier node of each link decides what crosses it. Returns how many
  /// were solved again on the way.
  Index solve_all();
  /// Solves the nodes that wait, each with all of its faces. Returns how many there were.
  Index solve_waiting();
  /// The same for some places of one piece.
  Index solve_waiting(Index piece, Index begin, Index end);

  SaturationCurves curves;
  Dissection dissection;
  Index cell_count = 0;
  float duration = 0.0F;
  Settings settings{};
  SweepOrder order{};
  Field<Node> nodes{};
  LargeVector<Link> links{};
  LargeVector<float> transmissibility{};  ///< For each link; empty without capillarity.
  /// How much the water that earlier nodes moved depends on what they guessed of a node's two
  /// mobilities and its capillary pressure. It lasts for `solve_all`.
  Field<Quad> exposure{};
  std::vector<Turn> turn{};  ///< For each place.

  /// What each node has before anything crosses an edge; the last junction's is for spare places.
  std::span<const Phases> cell_start{};
  std::vector<Phases> junction_start{};
  const Phases& start(Index node) const {
    return node < cell_count ? cell_start[node] : junction_start[node - cell_count];
  }
};

}  // namespace porograph
