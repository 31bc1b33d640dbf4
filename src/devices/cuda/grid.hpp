// How a range becomes CUDA grids.
#pragma once

#include "artifact/launch.hpp"
#include "artifact/program_info.hpp"

#include "artifact/ptx_form.hpp"

#include <algorithm>
#include <optional>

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
};

/// A local size that divides the global size and fills warps as well as it can.
Size3 dividing_local_size(const Range& range);

/// Whether the device ignores this local size, which would leave much of the card idle, and cuts
/// the range into blocks of its own. It may do so because the kernel cannot tell.
bool is_recut(const KernelInfo& kernel, const Size3& local);

/// The blocks for such a range. They need not divide it.
Size3 recut_local_size(const Range& range);

/// The one grid in which a form runs. Its sizes are along the card's axes.
struct FormGrid {
  Size3 blocks{};
  Size3 block{};
  Size3 threads{}; ///< As in GridHeader
  /// The box of groups at the start of the range that it covers; none if it covers all of the
  /// range.
  std::optional<Size3> groups;
};

/// None if the range is too small for the mapping, or too large for one grid.
std::optional<FormGrid> fit(const ThreadMapping& mapping, const Range& range);

/// The runs of groups along one dimension: the first `covered`, other full ones, and a partial one.
template <class Visit>
void for_each_run(const Range& range, size_t dimension, uint64_t covered, Visit visit) {
  const uint64_t local = range.local[dimension], full = range.global[dimension] / local;
  for (uint64_t first = 0, count = 0; first < full; first += count) {
    count = std::min(max_grid[dimension], (first < covered ? covered : full) - first);
    visit(first, count, local);
  }
  if (const uint64_t rest = range.global[dimension] % local)
    visit(full, 1, rest);
}

/// Covers each group outside the box of `covered` ones once, with grids within CUDA's limits.
template <class Visit>
void for_each_grid(const Range& range, const Size3& covered, Visit visit) {
  Grid grid;
  const auto along = [&](size_t dimension, auto next) {
    for_each_run(range, dimension, covered[dimension],
                 [&](uint64_t first, uint64_t count, uint64_t size) {
                   grid.first_group[dimension] = first;
                   grid.groups[dimension] = count;
                   grid.block[dimension] = size;
                   next();
                 });
  };
  along(2, [&] {
    along(1, [&] {
      along(0, [&] {
        if (!std::ranges::equal(grid.first_group, covered, std::less()))
          visit(grid);
      });
    });
  });
}

} // namespace weft::cuda
