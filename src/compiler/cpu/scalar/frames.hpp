#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::cpu {

/// Hands out room in the frames, where each variable is an array with an element for each
/// work-item.
class Frames {
public:
  /// Returns the variable's place.
  uint64_t reserve(uint64_t bytes, llvm::Align alignment);
  /// The address of the running work-item's element, where elements are `bytes` long.
  static llvm::Value* element(llvm::IRBuilderBase& builder, uint64_t place, uint64_t bytes);

  uint64_t item_bytes() const { return item_bytes_; }

private:
  uint64_t item_bytes_ = 0;
};

/// Moves every private variable from the stack to the frames. One whose address does not escape is
/// transposed: the same word of neighbouring work-items is adjacent, so one vector load reads it.
///
/// Nothing can tell, since every use of the address is rewritten, and no access straddles two
/// words: `a[i]` of an `int a[8]` becomes word `i * frame_items + item`.
void move_privates_to_frames(llvm::Function& item, Frames& frames);

} // namespace weft::compiler::cpu
