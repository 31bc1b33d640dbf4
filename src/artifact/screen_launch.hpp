// What the checker's device and a screen agree on, beyond cpu_launch.hpp.
#pragma once

#include <cstdint>

namespace weft {

/// A record is 32 bits on one granule. Its stamp, the high bits, names the last to use it: nobody,
/// a work-item in one epoch, several of a group in one epoch, or several groups. An epoch lasts
/// from one barrier that fences the memory to the next.
namespace record {

/// Two uses by different work-items race if together they make `write`.
enum Use : uint8_t { read = 1, atomic = 2, write = read | atomic };

constexpr uint32_t in_epoch = write; ///< The uses in the stamp's epoch
constexpr unsigned launch_shift = 2;
constexpr uint32_t in_launch = write << launch_shift;
constexpr uint32_t changed = atomic << launch_shift; ///< Perhaps
constexpr uint32_t written = 16;                     ///< Ever, and all of it
constexpr uint32_t stamp_step = 32;
constexpr uint32_t several_groups = -stamp_step;
constexpr uint64_t most_stamps = several_groups / stamp_step - 1;

} // namespace record

/// This follows the kernel's arguments, at the next multiple of 8, and a ScreenSlot for each object
/// follows it.
struct ScreenHeader {
  uint64_t zero = 0; ///< Added to an address, it keeps LLVM from knowing what lies there
  /// A local argument, which each group clears: a word for its barriers, then local records.
  uint64_t local_records = 0;
  uint32_t local_words = 0;
  uint32_t epochs = 1; ///< For which a group has stamps in global memory
};

constexpr uint64_t barrier_word_bytes = 8;

struct ScreenSlot {
  uint64_t size = 0;    ///< From its pointer on
  uint64_t records = 0; ///< Where that of offset 0 would be; for local memory, as a local argument
};

} // namespace weft
