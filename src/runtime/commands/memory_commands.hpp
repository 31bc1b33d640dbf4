// Commands that move bytes. Buffers, rectangles, images and SVM all come down to these.
#pragma once

#include "runtime/device/footprint.hpp"
#include "runtime/graph/queue.hpp"

namespace weft {

/// Rows of bytes in a memory object, or in the application's memory.
struct Region {
  Memory* memory = nullptr;
  uint64_t start = 0; ///< An offset in `memory`; without one, an address
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;

  /// From the first byte of `extent` to its last.
  Interval span(Size3 extent) const {
    return {start, start + (extent[2] - 1) * slice_pitch + (extent[1] - 1) * row_pitch + extent[0]};
  }
};

// An extent is in bytes, rows and slices.

/// Tells `weft check` what a command uses. The commands that are made below have done so.
void note_touch(Command& command, const Region& region, Size3 extent, TouchedBytes::Kind kind);

/// Gives new storage its first content, at once.
void initialise(Memory& memory, Place from, Size3 extent);

Ref<Command> copy_command(Queue& queue, cl_command_type type, const Region& to, const Region& from,
                          Size3 extent);
Ref<Command> fill_command(Queue& queue, cl_command_type type, const Region& to, Size3 extent,
                          std::span<const std::byte> pattern);

/// Records the mapping and sets `pointer` to it.
Ref<Command> map_command(Queue& queue, cl_command_type type, const Region& region, Size3 extent,
                         cl_map_flags flags, void*& pointer);
Ref<Command> unmap_command(Queue& queue, Memory& memory, const Memory::Mapping& mapping);

/// Runs `action` on the host, unless a predecessor fails. If it throws, the command fails.
Ref<Command> host_command(Queue& queue, cl_command_type type, std::function<void()> action);

} // namespace weft
