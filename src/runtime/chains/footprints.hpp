// What the work-items of one launch touch, and what follows for two launches.
#pragma once

#include "artifact/evaluation.hpp"
#include "runtime/device/task.hpp"
#include "runtime/memory/interval_set.hpp"

namespace weft::chains {

struct Footprint {
  Interval buffer;
  Interval bytes; ///< The part of it that all work-items together may touch
  bool writes = false;
  Linear addresses; ///< Of every byte that a work-item touches; it has factors only for the index
  Items items;      ///< No others touch any

  bool operator==(const Footprint&) const = default;
};

struct Footprints {
  /// The launch's own, or one with a work-item for each trip of its grid-stride loop.
  Range range;
  bool by_element = false;
  std::vector<Footprint> list;
};

/// `buffers` has the addresses of each argument's buffer. None if the range is huge, or a loop that
/// looked like a grid-stride loop is none in this launch.
std::optional<Footprints> find_footprints(const Reach& reach, const KernelInfo& kernel,
                                          const Launch& launch, std::span<const Interval> buffers);

/// Whether their order can matter.
bool conflict(const Footprint& a, const Footprint& b);

/// Whether a byte that both touch is touched by the work-items of the same index, and no other.
bool meet_in_one_item(const Footprint& a, const Footprint& b);

/// How far apart along an axis the indices of two work-items can be that touch the same byte; none
/// if the addresses do not follow that axis.
std::optional<uint64_t> distance(const Footprint& a, const Footprint& b, size_t axis);

} // namespace weft::chains
