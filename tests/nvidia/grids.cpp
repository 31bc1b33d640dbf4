#include "card.hpp"
#include "devices/cuda/grid.hpp"

#include <random>

namespace weft::test {
namespace {

using namespace cuda;

ThreadMapping random_mapping(std::mt19937_64& random, Range& range) {
  ThreadMapping mapping;
  for (uint32_t& factor : mapping.merge)
    factor = 1 << random() % 3;
  if (random() % 2 == 0)
    return mapping;
  mapping.block = {32, 1U << random() % 3, 1};
  mapping.spacing = 1 << random() % 3;
  mapping.lanes = 1 << random() % 3;
  if (random() % 4 != 0) {
    std::ranges::shuffle(mapping.axes, random);
  } else {
    mapping.row_length = 48;
    mapping.merge[2] = range.global[1] = range.global[2] = range.local[1] = range.local[2] = 1;
  }
  return mapping;
}

__int128 large_volume(const Size3& size) {
  return __int128{size[0]} * size[1] * size[2];
}

TEST(Grids, CoverEachWorkItemOnceWithinCudasLimits) {
  std::mt19937_64 random(1);
  int with_forms = 0;
  for (int round = 0; round < 4000; ++round) {
    Range range;
    for (size_t axis = 0; axis < 3; ++axis) {
      range.local[axis] = 1 + random() % 4;
      range.global[axis] = 1 + random() % (random() % 5 ? 1000 : 9 * max_grid[axis]);
    }
    const ThreadMapping mapping = random_mapping(random, range);
    const std::optional<FormGrid> form = fit(mapping, range);
    __int128 items = 0;
    if (form) {
      ++with_forms;
      items = large_volume(form->threads) * mapping.merge[0] * mapping.merge[1] * mapping.merge[2];
      for (size_t axis = 0; axis < 3; ++axis) {
        const uint64_t side = form->block[axis] / (axis == 0 ? mapping.lanes : 1);
        ASSERT_LE(form->blocks[axis], max_grid[axis]);
        ASSERT_GE(form->blocks[axis] * side, form->threads[axis]);
        ASSERT_LT(form->blocks[axis] * side,
                  form->threads[axis] + (mapping.has_own_blocks() ? side : 1));
      }
    }
    std::vector<Grid> grids;
    if (!form || form->groups)
      for_each_grid(range, form ? form->groups.value() : Size3{},
                    [&](const Grid& grid) { grids.push_back(grid); });
    for (const Grid& grid : grids) {
      for (size_t axis = 0; axis < 3; ++axis) {
        const uint64_t start = grid.first_group[axis] * range.local[axis];
        ASSERT_LE(grid.groups[axis], max_grid[axis]);
        ASSERT_LE(start + grid.groups[axis] * grid.block[axis], range.global[axis]);
        ASSERT_TRUE(grid.block[axis] == range.local[axis] || grid.groups[axis] == 1);
      }
      items += large_volume(grid.groups) * volume(grid.block);
    }
    ASSERT_TRUE(items == large_volume(range.global)) << "round " << round;
  }
  EXPECT_GT(with_forms, 2000);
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
