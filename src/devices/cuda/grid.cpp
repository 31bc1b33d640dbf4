#include "devices/cuda/grid.hpp"

#include "artifact/ptx_launch.hpp"
#include <numeric>

namespace weft::cuda {
namespace {

constexpr uint64_t warp_size = 32;
constexpr uint64_t preferred_block = 256;
constexpr uint64_t max_block_depth = 64;

/// The largest divisor of `size` up to `limit`, preferring multiples of `step`.
uint64_t largest_divisor(uint64_t size, uint64_t limit, uint64_t step) {
  for (uint64_t divisor = std::min(size, limit) / step * step; divisor > 0; divisor -= step)
    if (size % divisor == 0)
      return divisor;
  return largest_divisor(size, limit, 1);
}

/// Of work-items. What a form covers is a multiple of this.
Size3 granule_of(const ThreadMapping& mapping, const Range& range) {
  Size3 granule{mapping.merge[0], mapping.merge[1], mapping.merge[2]};
  if (!mapping.has_own_blocks())
    return {granule[0] * range.local[0], granule[1] * range.local[1], granule[2] * range.local[2]};
  granule[mapping.axes[0]] *= mapping.spacing;
  return mapping.row_length ? Size3{mapping.row_length * granule[1], 1, 1} : granule;
}

} // namespace

std::optional<FormGrid> fit(const ThreadMapping& mapping, const Range& range) {
  const Size3 granule = granule_of(mapping, range);
  FormGrid grid;
  Size3 items = range.global;
  // The plain code can only take over where a group begins.
  if (!std::ranges::equal(items, granule,
                          [](uint64_t all, uint64_t each) { return all % each == 0; })) {
    Size3& groups = grid.groups.emplace();
    for (size_t dimension = 0; dimension < 3; ++dimension) {
      items[dimension] -= items[dimension] % std::lcm(granule[dimension], range.local[dimension]);
      groups[dimension] = items[dimension] / range.local[dimension];
    }
  }
  if (mapping.row_length)
    items = {mapping.row_length, items[0] / mapping.row_length, 1};
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t dimension = mapping.axes[axis];
    grid.block[axis] = mapping.has_own_blocks() ? mapping.block[axis] : range.local[axis];
    grid.threads[axis] = items[dimension] / mapping.merge[dimension];
    grid.blocks[axis] =
        divide_up(grid.threads[axis], grid.block[axis] / (axis == 0 ? mapping.lanes : 1));
    if (grid.blocks[axis] == 0 || grid.blocks[axis] > max_grid[axis])
      return std::nullopt;
  }
  return grid;
}

Size3 dividing_local_size(const Range& range) {
  const Size3& global = range.global;
  // Stencils and transposes reuse more of what they load in a block that has several rows.
  const bool has_rows = global[1] % 4 == 0;
  Size3 local{
      largest_divisor(global[0], has_rows ? preferred_block / 4 : preferred_block, warp_size)};
  local[1] = largest_divisor(global[1], preferred_block / local[0], 1);
  local[2] = largest_divisor(global[2],
                             std::min(max_block_depth, preferred_block / local[0] / local[1]), 1);
  if (volume(local) < 2 * warp_size)
    local[0] = largest_divisor(global[0], max_block_size / local[1] / local[2], 1);
  return local;
}

bool is_recut(const KernelInfo& kernel, const Size3& local) {
  const uint64_t threads = volume(local);
  const bool wasteful = threads < 2 * warp_size || 8 * threads < 7 * round_up(threads, warp_size);
  return wasteful && !kernel.observes_groups && !kernel.required_local_size[0];
}

Size3 recut_local_size(const Range& range) {
  Size3 local{std::min(range.global[0], preferred_block)};
  local[1] = std::min(range.global[1], preferred_block / local[0]);
  local[2] = std::min({range.global[2], preferred_block / local[0] / local[1], max_block_depth});
  return local;
}

} // namespace weft::cuda
