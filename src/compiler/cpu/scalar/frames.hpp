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

/// Moves every private variable of an item function and its helpers from the stack to the frames.
/// A helper is never running twice for one work-item, so its variables have fixed places too.
///
/// A variable whose address does not escape is transposed: the same word of neighbouring work-items
/// is adjacent, so one vector load reads it. Nothing can tell, since every use of the address is
/// rewritten, and no access straddles two words: `a[i]` of an `int a[8]` becomes word
/// `i * frame_items + item`. Variables that share a pointer, or a parameter of a helper, are laid
/// out as one, and the pointer becomes an offset into that.
void move_privates_to_frames(llvm::ArrayRef<llvm::Function*> functions, Frames& frames);

} // namespace weft::compiler::cpu
