#pragma once

#include <span>
#include <vector>

#include "learning/networks/learned_hierarchy.hpp"
#include "learning/nn/matrix.hpp"

namespace porograph {

/// What a network sees of one level and its groups. Every feature is a ratio of conductances.
struct LevelFeatures {
  static constexpr Index node_width = 16, pair_width = 12, side_width = 10;

  /// `row_of_node` is the order of a Gauss-Seidel sweep. With none, every node interpolates.
  LevelFeatures(const Hierarchy& hierarchy, std::size_t depth, std::span<const Index> row_of_node);

  const Hierarchy::Level* level;
  const Hierarchy::Level* coarse;

  nn::Matrix nodes;
  nn::Matrix relaxed;    ///< 1 for a node that has a neighbour later in the sweep, and else 0.
  nn::Matrix own_prior;  ///< In interpolation, before the weights are scaled to sum to 1.

  /// A pair is a node and another group that it interpolates from; `no_index` is the fixed nodes.
  std::vector<Index> pair_node, pair_group;
  nn::Matrix pairs;
  nn::Matrix pair_prior;

  nn::Matrix sides[2];    ///< Each coarse edge as seen from its two ends.
  nn::Matrix leak_share;  ///< Of each group's anchor, the part that is not storage.

  nn::SparseRows pool;  ///< The mean over each group, by conductance.
  nn::SparseRows group_of_node, node_of_pair, group_of_pair;
  nn::SparseRows ends[2];  ///< Of each coarse edge.
};

}  // namespace porograph
