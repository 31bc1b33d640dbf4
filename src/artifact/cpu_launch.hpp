// What a CPU device and its generated code agree on, beyond launch.hpp.
#pragma once

#include "artifact/launch.hpp"

#include <cstddef>

namespace weft {

/// The same for every call of one launch.
struct CpuLaunch {
  Range range;
  Size3 groups{};
  uint64_t program_variables = 0;
  uint64_t printf_buffer = 0;
  uint64_t local_bytes = 0; ///< Static and dynamic
  uint64_t frame_bytes = 0;
  uint64_t frame_items = 0; ///< Work-items that have room in the frames
  uint64_t streaming = 0;   ///< 1 if its data is too large for the caches
};

/// A part of a launch: work-groups, or if CpuCodeInfo::ignores_groups, work-items counted from the
/// offset. Then its first column is a multiple of KernelCode::width.
struct Box {
  Size3 begin{};
  Size3 end{};
};

/// `arguments`, `locals` and `frames` belong to the calling thread and are aligned to
/// max_alignment. The last two lie at least arena_margin bytes from anything else.
using CpuEntry = void(const CpuLaunch* launch, const std::byte* arguments, std::byte* locals,
                      std::byte* frames, const Box* box);

/// Vector code may read, and write back unchanged, this far beyond an object in local or private
/// memory.
constexpr uint64_t arena_margin = 4096;

/// The most work-items that run in lockstep.
constexpr uint32_t max_lanes = 128;

/// Frames are arrays with one element for each work-item. The odd cache line keeps the arrays from
/// competing for the same cache sets.
constexpr uint64_t frame_items_for_group(uint64_t group_size) {
  return (group_size + 31) / 32 * 32 + 16;
}

struct CpuCodeInfo {
  bool ignores_groups = false;
  /// Its lanes lie along y. If it ignores groups, a Box and `step` have y first.
  bool swaps_axes = false;
  Size3 step{1, 1, 1};       ///< If it ignores groups: the work-items that run in lockstep
  uint64_t local_bytes = 0;  ///< Before the local arguments
  uint64_t item_bytes = 0;   ///< Of one work-item's frame
  bool group_frames = false; ///< A whole group needs frames, not just one step
  uint64_t stack_bytes = 0;
  uint64_t item_cost = 0; ///< Instructions that a work-item runs at most; 0 if it has a loop
  /// That each work-item moves, if it has an output that could go past the caches.
  uint64_t streamed_bytes = 0;
  bool may_wait = false; ///< It has a loop that ends only when something else acts
  /// Unless it is 0 this is quick code, which is meant for at most so many work-items. The best
  /// code for its variant has the same `ignores_groups` and `swaps_axes`.
  uint64_t quick_items = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ignores_groups, swaps_axes, step, local_bytes, item_bytes, group_frames, stack_bytes,
            item_cost, streamed_bytes, may_wait, quick_items);
  }
};

} // namespace weft
