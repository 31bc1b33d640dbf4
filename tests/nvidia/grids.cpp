#include "card.hpp"
#include "devices/cuda/grid.hpp"

#include <random>

namespace weft::test {
namespace {

using namespace cuda;

TEST(Grids, CoverEachGroupOnceWithinCudasLimits) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    Range range;
    Size3 merge;
    for (size_t axis = 0; axis < 3; ++axis) {
      range.local[axis] = 1 + random() % 4;
      range.global[axis] = 1 + random() % (random() % 3 ? 40 : 9 * max_grid[axis]);
      merge[axis] = 1 << random() % 3;
    }
    std::vector<Grid> grids;
    for_each_grid(range, merge, [&](const Grid& grid) { grids.push_back(grid); });

    __int128 items = 0, expected = 1;
    for (const Grid& grid : grids) {
      __int128 in_grid = 1;
      for (size_t axis = 0; axis < 3; ++axis) {
        const uint64_t start = grid.first_group[axis] * range.local[axis];
        const uint64_t length = grid.groups[axis] * grid.block[axis];
        ASSERT_LE(grid.groups[axis], max_grid[axis]);
        ASSERT_LE(start + length, range.global[axis]);
        ASSERT_TRUE(grid.block[axis] == range.local[axis] || grid.groups[axis] == 1);
        ASSERT_TRUE(!grid.merged || grid.groups[axis] % merge[axis] == 0);
        in_grid *= length;
      }
      items += in_grid;
    }
    for (const uint64_t size : range.global)
      expected *= size;
    ASSERT_TRUE(items == expected) << "round " << round;
  }
}

TEST(Grids, ChosenLocalSizeDividesTheRange) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 2000; ++round) {
    Range range;
    for (uint64_t& size : range.global)
      size = (1 + random() % 50) << random() % 9;
    const Size3 local = dividing_local_size(range);
    ASSERT_LE(volume(local), 1024U);
    ASSERT_LE(local[2], 64U);
    for (size_t axis = 0; axis < 3; ++axis)
      ASSERT_EQ(range.global[axis] % local[axis], 0U);
  }
}

using Ranges = RealCard;

TEST_F(Ranges, PassTheGridsHeightAndDepth) {
  for (const int axis : {1, 2}) {
    const auto visits = filled<int>(150'001);
    Sizes global{1, 1, 1}, local{1, 1, 1};
    global[axis] = 2 * visits.count;
    local[axis] = 2;
    run(kernel(R"(kernel void k(global int* visits, int axis) {
      if (get_global_id(axis) == get_group_id(axis) * 2 + 1)
        visits[get_group_id(axis)] += 1;
    })"),
        global, local, visits, axis);
    EXPECT_EQ(read(visits), std::vector<int>(visits.count, 1));
  }
}

TEST_F(Ranges, HaveIdsPast32Bits) {
  const Kernel last = kernel(R"(kernel void k(global ulong* out) {
    if (get_global_id(0) - get_global_offset(0) == get_global_size(0) - 1)
      vstore3((ulong3)(get_global_id(0), get_group_id(0), get_num_groups(0)), 0, out);
  })");
  const auto out = filled<cl_ulong>(3);
  set_arguments(last, out);
  const uint64_t groups = (1ULL << 31) + 5, offset = 1ULL << 40;
  launch(last, {4 * groups}, {4}, {offset});
  EXPECT_EQ(read(out), (std::vector<cl_ulong>{offset + 4 * groups - 1, groups - 1, groups}));
}

} // namespace
} // namespace weft::test
