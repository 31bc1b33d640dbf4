// How a range becomes CUDA grids.
#pragma once

#include "artifact/launch.hpp"
#include "artifact/program_info.hpp"

#include <algorithm>

namespace weft::cuda {

/// The same on every card that Weft supports.
constexpr Size3 max_grid{(1ULL << 31) - 1, 65535, 65535};

constexpr uint64_t volume(const Size3& size) {
  return size[0] * size[1] * size[2];
}

/// A box of work-groups that all have one size.
struct Grid {
  Size3 first_group{};
  Size3 groups{};
  Size3 block{};
  bool merged = false; ///< `groups` is a multiple of the merge, so the merged code can run it
};

/// A local size that divides the global size and fills warps as well as it can.
Size3 dividing_local_size(const Range& range);

/// Whether the device ignores this local size, which would leave much of the card idle, and cuts
/// the range into blocks of its own. It may do so because the kernel cannot tell.
bool is_recut(const KernelInfo& kernel, const Size3& local);

/// The blocks for such a range. They need not divide it.
Size3 recut_local_size(const Range& range);

/// The runs of groups along one dimension: whole merges, other full groups, and a partial one.
template <class Visit>
void for_each_run(const Range& range, size_t dimension, uint64_t merge, Visit visit) {
  const uint64_t local = range.local[dimension], full = range.global[dimension] / local;
  const uint64_t in_merges = full / merge * merge, longest = max_grid[dimension] / merge * merge;
  for (uint64_t first = 0; first < in_merges; first += longest)
    visit(first, std::min(longest, in_merges - first), local, true);
  if (in_merges < full)
    visit(in_merges, full - in_merges, local, false);
  if (const uint64_t rest = range.global[dimension] % local)
    visit(full, 1, rest, false);
}

/// Covers each group of the range once, with grids within CUDA's limits.
template <class Visit>
void for_each_grid(const Range& range, const Size3& merge, Visit visit) {
  Grid grid;
  std::array<bool, 3> merged{};
  const auto along = [&](size_t dimension, auto next) {
    for_each_run(range, dimension, merge[dimension],
                 [&](uint64_t first, uint64_t count, uint64_t size, bool whole) {
                   grid.first_group[dimension] = first;
                   grid.groups[dimension] = count;
                   grid.block[dimension] = size;
                   merged[dimension] = whole;
                   next();
                 });
  };
  along(2, [&] {
    along(1, [&] {
      along(0, [&] {
        grid.merged = merged[0] && merged[1] && merged[2];
        visit(grid);
      });
    });
  });
}

} // namespace weft::cuda
