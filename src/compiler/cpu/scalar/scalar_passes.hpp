// Passes over an item function that need no knowledge of lanes.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Keeps integer division by zero, and of the lowest value by -1, from trapping.
void guard_division(llvm::Instruction& division);
void guard_divisions(llvm::Function& function);

/// One thread runs a whole group, so its fences and its atomic or volatile loads and stores in
/// local memory become plain. Its other local atomics get the single-thread scope: they still run
/// one lane at a time. Loads from constant memory are marked invariant.
void relax_memory_order(llvm::Function& function);

/// Turns memcpy, memmove and memset into loads and stores.
void expand_block_moves(llvm::Function& function);

/// Unrolls the loops of constant length that are short, that keep private arrays out of registers,
/// or that hide the pattern of a group's accesses. Returns whether there was one.
bool unroll_loops(llvm::Function& function);

/// All of the above, among those of LLVM's optimisations that leave code fit for vectorising.
void simplify_item(llvm::Function& function);

} // namespace weft::compiler::cpu
