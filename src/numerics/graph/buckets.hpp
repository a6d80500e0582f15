#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"

namespace porograph {

/// The numbers below `count`, by a stable counting sort on `key(number)`. Keys are below
/// `key_count`; a number whose key is `no_index` is left out.
class Buckets {
 public:
  template <class Key>
  Buckets(Index count, Index key_count, const Key& key) : start_(key_count + 3), items_(count) {
    for (Index item = 0; item < count; ++item) ++start_[key(item) + 3];
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    for (Index item = 0; item < count; ++item) items_[start_[key(item) + 2]++] = item;
  }

  Buckets(std::span<const Index> keys, Index key_count)
      : Buckets(static_cast<Index>(keys.size()), key_count,
                [&](Index item) { return keys[item]; }) {}

  std::span<const Index> items() const { return std::span(items_).subspan(start_[1]); }
  /// Where a key's numbers start among the items.
  Index start(Index key) const { return start_[key + 1] - start_[1]; }
  std::span<const Index> operator[](Index key) const {
    return {items_.data() + start_[key + 1], items_.data() + start_[key + 2]};
  }

 private:
  LargeVector<Index> start_;  // Those left out come first.
  LargeVector<Index> items_;
};

}  // namespace porograph
