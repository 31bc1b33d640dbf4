#include "runtime/chains/tiling.hpp"

#include <algorithm>
#include <map>

namespace weft::chains {
namespace {

constexpr size_t most_passes = 32;
/// Each thread's band must be this many times the lag, or the seams between bands would dominate.
constexpr uint64_t band_per_lag = 4;
/// The last cache may be reported as a whole socket's, of which a core reaches only a part.
constexpr uint64_t most_tiles_cached = 32;
constexpr uint64_t eager_rows = 3;

size_t outer_axis(const Range& range) {
  return range.global[2] > 1 ? 2 : range.global[1] > 1 ? 1 : 0;
}

/// The bytes that some passes move, by buffer.
class Traffic {
public:
  void add(const Pass& pass, size_t axis) {
    for (const Footprint& footprint : pass.footprints) {
      Use& use = uses_[footprint.buffer.begin];
      const Wide step = footprint.addresses.factors[axis];
      // A table that is looked up anywhere gains nothing.
      if (step == 0)
        continue;
      use.bytes = std::max(use.bytes, footprint.bytes.size());
      use.row_bytes =
          std::max<Wide>(use.row_bytes, std::min<Wide>(std::max(step, -step), use.bytes));
      (footprint.writes ? use.is_written : use.is_read) = true;
    }
  }

  uint64_t bytes() const {
    return sum([](const Use& use) { return use.bytes; });
  }
  uint64_t row_bytes() const {
    return sum([](const Use& use) { return use.row_bytes; });
  }
  /// A launch by itself writes past the caches.
  uint64_t moved_alone() const {
    return sum([](const Use& use) { return use.bytes * (use.is_read + use.is_written); });
  }
  /// A tile is fetched into the cache even to be overwritten.
  uint64_t moved_in_tiles() const {
    return sum([](const Use& use) { return use.bytes * (1 + use.is_written); });
  }

private:
  struct Use {
    uint64_t bytes = 0;
    uint64_t row_bytes = 0;
    bool is_read = false;
    bool is_written = false;
  };

  template <class Measure>
  uint64_t sum(Measure measure) const {
    uint64_t total = 0;
    for (const auto& [address, use] : uses_)
      total += measure(use);
    return total;
  }

  std::map<Address, Use> uses_;
};

/// How far `pass` must lie behind the first pass; `lags` has that for the earlier ones.
std::optional<uint64_t> lag_of(const Pass& pass, std::span<const Pass> earlier,
                               std::span<const uint64_t> lags, size_t axis) {
  uint64_t lag = lags.empty() ? 0 : lags.back();
  for (size_t index = earlier.size(); index-- > 0;) {
    for (const Footprint& a : earlier[index].footprints)
      for (const Footprint& b : pass.footprints) {
        const std::optional<uint64_t> rows = conflict(a, b) ? distance(a, b, axis) : 0;
        if (!rows)
          return std::nullopt;
        lag = std::max(lag, lags[index] + *rows);
      }
    // A pass like this one has waited for all before it, and lies no further behind.
    if (std::ranges::equal(earlier[index].footprints, pass.footprints))
      break;
  }
  return lag;
}

} // namespace

TilingPlan plan_tiling(std::span<const Pass> passes, const DeviceInfo& device, bool eager) {
  Tiling tiling{.axis = outer_axis(*passes.front().range)};
  const uint64_t cache_share =
      std::min(device.cache_size / 2 / device.compute_units, most_tiles_cached * device.tile_bytes);
  Traffic together;
  uint64_t moved_alone = 0, group_rows = 0;
  for (const Pass& pass : passes.first(std::min(passes.size(), most_passes))) {
    const uint64_t rows = pass.range->global[tiling.axis], local = pass.range->local[tiling.axis];
    if (outer_axis(*pass.range) != tiling.axis ||
        (pass.observes_groups && group_rows != 0 && group_rows != local))
      break;
    const std::optional<uint64_t> least =
        lag_of(pass, passes.first(tiling.lags.size()), tiling.lags, tiling.axis);
    if (!least)
      break;
    if (pass.observes_groups)
      group_rows = local;
    const uint64_t lag = round_up(*least, std::max<uint64_t>(group_rows, 1));
    Traffic wider = together;
    wider.add(pass, tiling.axis);
    if (lag > rows || (!eager && (lag * band_per_lag * device.compute_units > rows ||
                                  Wide{lag + 1} * wider.row_bytes() > cache_share)))
      break;
    together = std::move(wider);
    Traffic alone;
    alone.add(pass, tiling.axis);
    moved_alone += alone.moved_alone();
    tiling.lags.push_back(lag);
  }

  const bool gains = together.bytes() > cache_share * device.compute_units &&
                     4 * moved_alone >= 5 * together.moved_in_tiles();
  if (tiling.lags.size() < 2 || (!gains && !eager))
    return {tiling.lags.size()};
  tiling.rows = eager ? eager_rows : divide_up(device.tile_bytes, together.row_bytes());
  return {tiling.lags.size(), std::move(tiling)};
}

} // namespace weft::chains
