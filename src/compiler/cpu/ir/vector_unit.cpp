#include "compiler/cpu/ir/vector_unit.hpp"

namespace weft::compiler::cpu {

VectorUnit vector_unit(const weft::Target& target) {
  const unsigned bytes = target.sub_group_size * sizeof(float);
  return {.register_bytes = bytes,
          .registers = bytes == 64 ? 32U : 16U,
          .native_masks = bytes == 64,
          .prefetches = target.prefetches};
}

} // namespace weft::compiler::cpu
