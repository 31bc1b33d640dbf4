// What the NVIDIA device and generated PTX agree on.
//
// An entry has one parameter for each of the kernel's arguments, with the bytes of its slot in the
// argument block, and then a GridHeader. All local memory is dynamic shared memory: the kernel's
// variables, then the local arguments, once for each group that the block runs.
#pragma once

#include "artifact/launch.hpp"

namespace weft {

/// A range is run as one grid or several, each with blocks of one size.
struct GridHeader {
  Size3 first_id;    ///< The global id of the grid's first work-item
  Size3 first_group; ///< The group id of its first block
  Size3 offset;
  Size3 global;
  Size3 groups;
  uint64_t program_variables;
  uint64_t printf_buffer;
  std::array<uint32_t, 3> enqueued_local;
  uint32_t dimensions;
  uint32_t local_arguments; ///< Bytes for one group, a multiple of max_alignment
  /// Whether each read-only 2D image with a format that textures serve has its textures.
  uint32_t textures_ready;
  /// Along each of the card's axes, block b stands for `first_block + b * block_step`. The step is
  /// 1 or -1.
  std::array<uint32_t, 3> first_block;
  int32_t block_step;
  /// For a form with blocks of its own: the threads that have work, with a work-item's lanes as
  /// one.
  std::array<uint32_t, 3> threads;
  uint32_t zero; ///< As the assembler cannot know
};

constexpr uint32_t max_block_size = 1024;

/// What the header leaves of the 4 KiB of parameters that every driver accepts.
constexpr uint32_t max_argument_block = 4096 - 2 * max_alignment;
static_assert(sizeof(GridHeader) <= 2 * max_alignment);

} // namespace weft
