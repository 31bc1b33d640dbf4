#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace weft::compiler {

/// Rebuilds any control flow from two constructs: `if` without `else`, and `do ... while` with no
/// other way out. Flags record where a work-item is going. No block is copied, and the result is in
/// loop-closed form.
///
/// Each work-item runs the same blocks in the same order as before: a block is laid out after all
/// that lead to it, loops apart, and runs if the branch that leads to it has set its flag.
///
///     if (a) goto end;      if (!a) { B; flag = !b; }
///     B; if (b) goto end;   if (flag) C;
///     C; end:
void structurise(llvm::Function& region);

/// One step of a structured function.
struct Construct {
  enum Kind : uint8_t { block, condition, loop };

  Kind kind = block;
  /// The block itself; the one that ends in the condition's branch; or the loop's header.
  llvm::BasicBlock* head = nullptr;
  llvm::BasicBlock* after = nullptr;
  std::vector<Construct> body; ///< It ends in a block, which for a loop is the latch

  llvm::BasicBlock* last() const { return body.back().head; }
};

std::vector<Construct> read_structure(llvm::Function& region);

} // namespace weft::compiler
