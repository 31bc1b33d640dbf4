#pragma once

#include "artifact/target.hpp"

namespace weft::compiler::cpu {

/// All that the vectoriser knows about an instruction set.
struct VectorUnit {
  unsigned register_bytes = 64;
  unsigned registers = 32;
  /// Masks have registers of their own, and cost nothing on loads and stores of any type.
  bool native_masks = true;
  bool prefetches = true;
};

VectorUnit vector_unit(const Target& target);

} // namespace weft::compiler::cpu
