#include "core/memory.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>

namespace porograph {
namespace {

TEST(LargeVector, KeepsItsValuesAsItGrowsOntoHugePages) {
  LargeVector<int> values(1000, 7);
  values.resize(large_array + 3);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(values.data()) % 64, 0);
  EXPECT_EQ(std::ranges::count(values, 7), 1000);
  EXPECT_EQ(std::ranges::count(values, 0), large_array + 3 - 1000);
}

TEST(LargeVector, StartsAtZeroInMemoryThatWasUsed) {
  for (int round = 0; round < 3; ++round) {
    const LargeVector<char> held(8 * large_array);
    LargeVector<char> values((round + 1) * large_array + 5);
    EXPECT_EQ(std::ranges::count(values, 0), values.size());
    std::ranges::fill(values, 1);
  }
}

TEST(Field, GivesUpOnlyLargeMemory) {
  Field<char> small(100), large(large_array);
  release(small, large);
  EXPECT_EQ(small.capacity(), 100);
  EXPECT_EQ(large.capacity(), 0);
}

}  // namespace
}  // namespace porograph
