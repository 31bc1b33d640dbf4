#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Quick code is scalar, and takes a fifth to a third as long to make as the best.
struct QuickTier {
  uint64_t most_items = 0; ///< For which a launch of it is short; 0 if it would save too little
  /// The machine code is worth optimising, since the launch may turn out long.
  bool has_unknown_loop = false;
};

/// An estimate from the simplified item function, on which only speed depends.
QuickTier judge_quick_tier(llvm::Function& item);

} // namespace weft::compiler::cpu
