#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "learning/networks/learned_features.hpp"
#include "learning/networks/learned_operations.hpp"
#include "learning/nn/parameters.hpp"

namespace porograph {

/// The finest level, the next, and all the others have constants of their own.
inline constexpr std::size_t level_kinds = 3;

/// The graph network that both learned methods start with. It reads a hierarchy from fine to
/// coarse, with the same weights on every level, and chooses interpolation and coarse matrices.
class HierarchyEncoder {
 public:
  /// For one level. Those that LevelWeights has too mean the same.
  struct Choices {
    nn::Value state;  ///< Of each node.
    std::vector<nn::Value> relaxation;
    nn::Value own, share, edge_factor, anchor_factor;
    nn::Value group_state;
  };

  /// A `width` of 0 leaves no network: only a formula, with a few constants for each kind of level.
  HierarchyEncoder(nn::Parameters& parameters, const std::string& prefix, Index width,
                   std::size_t sweeps);

  /// `pooled` is the level before's `group_state`, if there is one.
  Choices choose(nn::Tape& tape, const LevelFeatures& features, const nn::Links& pair_to_node,
                 std::size_t depth, nn::Value pooled) const;

 private:
  struct Head {
    std::array<nn::Parameter, level_kinds> constant;
    nn::Parameter weight;
  };

  Index width_;
  std::vector<Head> relaxation_heads_;
  Head pair_head_, edge_head_, anchor_head_;
  nn::Linear node_, group_, update_, pair_, pair_second_, side_, side_second_;
  nn::Parameter from_finer_, from_group_, pair_node_, pair_group_, side_near_, side_far_;
};

/// A hierarchy's matrices and transfers on a tape, as an encoder chose them.
class TapedHierarchy {
 public:
  struct Level {
    nn::Ties ties;
    nn::Value weight, anchor;
    nn::Value inverse_diagonal;
    HierarchyEncoder::Choices choices;  ///< Not on the last level.
  };

  /// `features` has an entry for each level but the last. All must last until the tape has run.
  TapedHierarchy(nn::Tape& tape, const HierarchyEncoder& encoder,
                 const std::deque<LevelFeatures>& features);

  const Level& operator[](std::size_t depth) const { return levels_[depth]; }
  bool is_last(std::size_t depth) const { return depth + 1 == levels_.size(); }

  /// rhs - A x; -A x with no `rhs`.
  nn::Value residual(std::size_t depth, nn::Value x, nn::Value rhs = {}) const;
  /// From level `depth` to the next, and back.
  nn::Value to_coarse(std::size_t depth, nn::Value residual) const;
  nn::Value to_fine(std::size_t depth, nn::Value correction, nn::Value base = {}) const;
  nn::Value solve_last(nn::Value rhs) const;

 private:
  /// What a level's operations refer to.
  struct Wiring {
    explicit Wiring(const LevelFeatures& features);
    nn::Links pair_to_node, own_down, own_up, pair_down, pair_up, edge_down, lost_down;
    nn::Links ends[2];
    std::vector<Index> lost_to, end[2];
  };

  nn::Tape* tape_;
  nn::Matrix finest_weight_, finest_anchor_;
  std::deque<Wiring> wiring_;
  std::deque<Level> levels_;
};

}  // namespace porograph
