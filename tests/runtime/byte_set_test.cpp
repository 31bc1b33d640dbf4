#include "runtime/races/command_set.hpp"
#include "support/byte_set.hpp"

#include <gtest/gtest.h>

#include <random>

namespace weft {
namespace {

constexpr uint64_t space = 2048;

struct Sample {
  ByteSet set;
  std::vector<bool> bytes = std::vector<bool>(space + 1);
};

/// Pieces of one size at one stride, or of any.
Sample sample(std::mt19937& random) {
  Sample result;
  const bool is_regular = random() % 2 == 0;
  const auto length = [&] { return 1 + random() % (2U << random() % 8); };
  uint64_t size = length(), stride = is_regular ? 64 : size + length() - 1;
  size = std::min(size, stride);
  for (uint64_t next = random() % 700; next + size <= space; next += stride) {
    result.set.append(next, size);
    std::fill_n(result.bytes.begin() + static_cast<ptrdiff_t>(next), size, true);
    if (!is_regular) {
      stride = size + length() - 1;
      size = length();
    }
  }
  return result;
}

TEST(ByteSet, AgreesWithAFlagForEachByte) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    Sample a = sample(random);
    const Sample b = sample(random);
    uint64_t first = 0;
    while (first < space && !(a.bytes[first] && b.bytes[first]))
      ++first;
    uint64_t end = first;
    while (a.bytes[end] && b.bytes[end])
      ++end;
    const ByteSet::Piece piece = a.set.first_shared_with(b.set).value_or(ByteSet::Piece{space, 0});
    ASSERT_EQ(std::pair(piece.address, piece.size), std::pair(first, end - first)) << seed;

    ByteSet sum;
    for (uint64_t address = 0; address < space; ++address)
      sum.append(address, a.bytes[address] || b.bytes[address] ? 1 : 0);
    a.set.add(b.set);
    ASSERT_EQ(a.set, sum) << seed;
  }
}

TEST(ByteSet, AStrideCostsNoMoreThanOneByte) {
  ByteSet strided, single;
  single.append(0, 1);
  for (uint64_t address = 0; address < 1 << 16; address += 8)
    strided.append(address, 4);
  EXPECT_EQ(strided.memory(), single.memory());
}

TEST(CommandSet, FillsOnlyTheOldestGapsOfALongLane) {
  constexpr races::CommandId other_lane = races::CommandId{1} << races::lane_shift;
  races::CommandSet set;
  set.add(other_lane + 1);
  for (races::CommandId id = 0; id < 1000; id += 2)
    set.add(id);
  const races::CommandId oldest_gap = 1001 - 2 * races::CommandSet::most_runs;
  for (races::CommandId id = 0; id < 1010; ++id)
    EXPECT_EQ(set.contains(id), id < oldest_gap || (id < 1000 && id % 2 == 0)) << id;
  EXPECT_FALSE(set.contains(other_lane));
  EXPECT_TRUE(set.contains(other_lane + 1));
}

} // namespace
} // namespace weft
