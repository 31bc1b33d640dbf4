#pragma once

#include "runtime/chains/footprints.hpp"
#include "runtime/device/device_info.hpp"

namespace weft::chains {

/// A launch that could be tiled with its neighbours.
struct Pass {
  const Range* range;
  bool observes_groups;
  std::span<const Footprint> footprints;
};

struct TilingPlan {
  size_t count = 0;               ///< Of the passes that can run tile by tile, from the first on
  std::optional<Tiling> tiling{}; ///< None if that would save little traffic
};

/// If `eager`, it makes tiny tiles of whatever it can.
///
/// A row may run once every row of an earlier pass has run with which it has a byte in common that
/// either writes. Those are at most distance() away, so the later pass lags by that much.
///
///     v[i] = u[i - 1] + u[i + 1];  |  u[i] = v[i - 1] + v[i + 1];    has the lags 0 and 1
TilingPlan plan_tiling(std::span<const Pass> passes, const DeviceInfo& device, bool eager);

} // namespace weft::chains
