#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"

namespace porograph {

/// Union-find. A set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(Index count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  Index find(Index member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  /// A member of the same set that is nearer its name, found without a branch.
  Index elder(Index member) { return parent_[member] = parent_[parent_[parent_[member]]]; }

  /// Whether the two were apart.
  bool join(Index a, Index b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  LargeVector<Index> parent_;
};

}  // namespace porograph
