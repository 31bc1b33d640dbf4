// What code that is built with -cl-weft-verify-facts asserts, and how it reports.
//
// The records in such a launch's printf buffer follow a table of 64-bit words: a BrokenClaim, then
// the first and the last-plus-one address of each argument's memory.
#pragma once

#include "artifact/launch.hpp"

#include <string>

namespace weft {

/// The facts that an analysis or a pass gives to later ones.
enum class Claim : uint32_t {
  none,
  distinct_buffers,
  own_object,
  shared_by_group,
  shape_of_sum,
  shape_of_bitwise,
  shape_of_shift,
  shape_of_cast,
  shape_of_address,
  low_bits,
  range,
  bounded_index,
  narrowed_address,
  lane_addresses,
  lanes_together,
  shared_by_merged_groups,
  depth_of_recursion, ///< The program's own claim, which is tested without that option too
  no_trap,            ///< The same, for __builtin_trap()
  no_fault,           ///< A screen's; see screen.hpp
};

struct BrokenClaim {
  Claim claim = Claim::none;
  uint32_t line = 0; ///< In the source, or 0 if it is not known; for a recursion, its depth
};

/// Calls can nest this deep in any recursion, and deeper where each needs little memory.
constexpr uint32_t least_recursion_depth = 64;
constexpr uint32_t most_recursion_depth = 1024;
constexpr uint32_t recursion_stack_bytes = 8192;

std::string describe(BrokenClaim broken);

/// Both are in bytes from the start of the printf buffer.
constexpr uint64_t broken_claim_offset = sizeof(PrintfHeader);
constexpr uint64_t argument_bounds_offset(uint64_t argument) {
  return broken_claim_offset + (1 + 2 * argument) * sizeof(uint64_t);
}

} // namespace weft
