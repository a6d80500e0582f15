#pragma once

#include <cstdint>

#include <vector>

#include "core/memory.hpp"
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
  SweepOrder order{};
  std::vector<Node> nodes{};
  std::vector<Link> links{};
  std::vector<float> transmissibility{};  ///< For each link; empty without capillarity.
  /// How much the water that earlier nodes moved depends on what they guessed of a node's two
  /// mobilities and its capillary pressure. It lasts for `solve_all`.
  Scratch<Quad> exposure{};
  std::vector<Turn> turn{};  ///< For each place.
  /// Whether a visit took back more than a whole grid of its two nodes would hold.
  bool overshot = false;
};

}  // namespace porograph
