#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace weft::compiler::cpu {

/// Rebuilds any control flow from two constructs: `if` without `else`, and `do ... while` with no
/// other way out. Flags record where a work-item is going. No block is copied, and the result is in
/// loop-closed form.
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

} // namespace weft::compiler::cpu
