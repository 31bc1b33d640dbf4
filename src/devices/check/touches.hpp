#pragma once

#include "devices/check/regions.hpp"
#include "runtime/device/footprint.hpp"

namespace weft::check {

/// Collects one thread's part of Launch::footprint, in a bit for each byte, line and kind.
class Touches {
public:
  /// For an access that lies inside its region. `line` is in CheckCodeInfo::lines. Only call it if
  /// the launch has a footprint. Memory that is not global is left out.
  void note(const Region& region, uint32_t line, TouchedBytes::Kind kind, uint64_t offset,
            uint64_t size) noexcept;
  /// Comes while the regions are still bound.
  void flush(const LaunchPlan& plan) noexcept;

private:
  using Key = std::tuple<const Region*, uint32_t, TouchedBytes::Kind>;

  struct Bits {
    Zeroed<uint64_t> masks; ///< From the block that holds the region's first byte
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
  };
  struct Recent {
    Key key;
    Bits* bits = nullptr;
  };

  Bits* find(const Key& key) noexcept;

  std::map<Key, Bits> bits_;
  std::array<Recent, 64> recent_{};
};

} // namespace weft::check
