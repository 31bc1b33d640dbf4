// What the runtime and generated code agree on, for every device.
//
// A kernel's arguments lie in one block, at the offsets in its ArgumentInfo:
//   value             its bytes
//   global, constant  a 64-bit address
//   local             a 64-bit offset into the launch's dynamic local memory
//   image             an ImageDescriptor
//   sampler           32 bits, the CLK_* flags of OpenCL C as Clang defines them
#pragma once

#include <array>
#include <cstdint>

namespace weft {

/// The alignment of buffers, of the argument block, and of each local argument: that of long16.
constexpr uint64_t max_alignment = 128;

enum class MemorySpace : uint8_t { private_memory, constant, local, global };

using Size3 = std::array<uint64_t, 3>;

/// Unused dimensions have size 1 and offset 0. The last group of a dimension may be partial.
struct Range {
  Size3 offset{0, 0, 0};
  Size3 global{1, 1, 1};
  Size3 local{1, 1, 1};
  uint64_t dimensions = 1;

  bool operator==(const Range&) const = default;
};

/// Images are plain pixels in row-major order. Unused extents are 1.
struct ImageDescriptor {
  uint64_t address;
  uint64_t row_pitch;
  uint64_t slice_pitch; ///< Between slices, or between the layers of an array, 1D or 2D
  uint32_t width;
  uint32_t height;
  uint32_t depth;  ///< Slices, or the layers of an array, 1D or 2D
  uint32_t format; ///< cl_channel_order << 16 | cl_channel_type
  /// Left zero by the runtime. A device may put handles of its own here.
  uint64_t nearest_texture = 0;
  uint64_t linear_texture = 0;
};

/// The start of a launch's printf buffer. Records follow it, each a PrintfItem that holds the size
/// of the whole record and the index of its format in KernelCode::strings, then one PrintfItem and
/// the data for each argument, padded to 8 bytes. A record that does not fit is dropped, and a size
/// of zero then ends the records.
struct PrintfHeader {
  uint32_t used;     ///< Bytes that were asked for, which may be more than the capacity
  uint32_t capacity; ///< Bytes after this header
};

/// Bytes of records that one launch can leave.
constexpr uint32_t printf_capacity = 16 << 20;

struct PrintfItem {
  /// For an argument. The data of a string is its 32-bit index in KernelCode::strings, and that of
  /// a text is its characters.
  enum Kind : uint16_t { integer, floating, string, pointer, text };
  /// In place of a format's index: the format is a text before the arguments.
  static constexpr uint32_t format_follows = UINT32_MAX;

  uint32_t size; ///< For an argument: of its data, before padding
  uint32_t tag;  ///< For an argument: kind << 16 | number of components
};

} // namespace weft
