#include "artifact/claim.hpp"

#include <fmt/format.h>

namespace weft {
namespace {

const char* statement_of(Claim claim) {
  switch (claim) {
  case Claim::none:
  case Claim::depth_of_recursion:
  case Claim::no_trap:
  case Claim::no_fault:
    break;
  case Claim::distinct_buffers:
    return "variant: the buffers do not overlap";
  case Claim::own_object:
    return "alias scopes: an access stays in the buffer that its pointer comes from";
  case Claim::shared_by_group:
    return "divergence: the whole group has the same value at a barrier";
  case Claim::shape_of_sum:
    return "shapes: the rule for sums and multiples";
  case Claim::shape_of_bitwise:
    return "shapes: the rule for bitwise operations";
  case Claim::shape_of_shift:
    return "shapes: the rule for right shifts";
  case Claim::shape_of_cast:
    return "shapes: the rule for extensions and truncations";
  case Claim::shape_of_address:
    return "shapes: the rule for addresses";
  case Claim::low_bits:
    return "shapes: the low bits of the first lane are known";
  case Claim::range:
    return "ranges: a value lies in its range";
  case Claim::bounded_index:
    return "narrow_indices: an index is no larger than its object";
  case Claim::narrowed_address:
    return "narrow_indices: a narrowed address equals the 64-bit one";
  case Claim::lane_addresses:
    return "addresses: a base and a vector of indices give each lane's address";
  case Claim::lanes_together:
    return "reconvergence: the lanes of a sub-group operation are all there";
  case Claim::shared_by_merged_groups:
    return "group dependence: merged groups read the same from local memory";
  }
  return "unknown";
}

} // namespace

std::string describe(BrokenClaim broken) {
  if (broken.claim == Claim::depth_of_recursion)
    return fmt::format("its recursion goes deeper than the {} levels for which it has room",
                       broken.line);
  const std::string place = broken.line != 0 ? fmt::format(" at line {}", broken.line) : "";
  if (broken.claim == Claim::no_trap)
    return "a work-item reached a trap" + place;
  return fmt::format("a fact that the compiler relied on is false{} ({}). Unless the kernel has a "
                     "race or an access out of bounds, this is a fault in Weft",
                     place, statement_of(broken.claim));
}

} // namespace weft
