#pragma once

#include "compiler/cpu/analysis/shapes.hpp"

#include <optional>

namespace weft::compiler::cpu {

/// A few vector-sized stretches of memory that cover everything that the lanes of one access touch.
struct Windows {
  unsigned length = 0;         ///< Elements in each
  std::vector<int64_t> starts; ///< In elements from the first lane's address
  std::vector<int> places;     ///< By component, then lane: its index in all windows end to end
  std::vector<int> owners;     ///< The reverse: an index of `places`, or -1 for a gap
  bool overlapping = false;    ///< Some element is touched by several lanes
  bool overhanging = false;    ///< A window reaches beyond the last element that is touched
};

/// Each lane touches `components` elements of `element_bytes` at its offset. None if moving the
/// lanes one by one would be faster.
std::optional<Windows> cover(const Offsets& offsets, unsigned element_bytes, unsigned components,
                             unsigned register_bytes);

} // namespace weft::compiler::cpu
